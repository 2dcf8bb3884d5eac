"""The shape of the package, as docs/developing/architecture.md describes it."""

import ast
from collections import Counter, defaultdict
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

TESTS = Path(__file__).parent
PACKAGE = TESTS.parent / "tartui"
TREES = {
    ".".join(path.relative_to(PACKAGE).with_suffix("").parts): ast.parse(path.read_bytes())
    for path in PACKAGE.rglob("*.py")
}
# A part imports only from the layers before its own.
LAYERS = [
    {"model"},
    {"parallel", "store", "stopping", "web"},
    {"features", "duplicates"},
    {"rankers", "compare", "ingest"},
    {"review"},
    {"suggest"},
    {"team"},
    {"output"},
    {"news", "simulate", "validate"},
    {"report"},
    {"workspace"},
    {"ui", "api"},
    {"cli"},
    {"__init__", "__main__"},
]
LEVELS = {part: level for level, layer in enumerate(LAYERS) for part in layer}
INTERFACES = {"ui", "cli", "api"}
OFF_LIMITS = {
    **dict.fromkeys(INTERFACES, ("store", "ingest", "sqlite3", "sklearn")),
    **dict.fromkeys(["features", "rankers", "stopping"], ("store", "ingest", "sqlite3")),
}
MOST_MODULES = 20


def part_of(module):
    return module.removeprefix("tartui.").split(".")[0]


def nodes(module, kind):
    return [node for node in ast.walk(TREES[module]) if isinstance(node, kind)]


def imports(module):
    """Full names, wherever in the module they are imported."""
    plain = {alias.name for node in nodes(module, ast.Import) for alias in node.names}
    froms = nodes(module, ast.ImportFrom)
    members = {f"{node.module}.{alias.name}" for node in froms for alias in node.names}
    return plain | members | {node.module for node in froms}


def own_imports(module):
    names = {name.removeprefix("tartui.") for name in imports(module) if name.startswith("tartui.")}
    return names & TREES.keys()


def test_the_layers_point_one_way():
    assert {part_of(module) for module in TREES} == LEVELS.keys()
    upward = [
        (module, other)
        for module in TREES
        for other in own_imports(module)
        if part_of(other) != part_of(module) and LEVELS[part_of(other)] >= LEVELS[part_of(module)]
    ]
    assert upward == []


def test_no_modules_import_each_other_in_a_circle():
    order = TopologicalSorter({module: own_imports(module) for module in TREES}).static_order()
    assert set(order) == TREES.keys()  # a circle raises an error that names it


def test_no_import_is_hidden_from_these_tests():
    hiding = [
        module
        for module in TREES
        if "importlib.import_module" in imports(module)
        or any(node.attr == "import_module" for node in nodes(module, ast.Attribute))
        or any(node.id == "__import__" for node in nodes(module, ast.Name))
        or any(node.level for node in nodes(module, ast.ImportFrom))
    ]
    assert hiding == []


def test_interfaces_and_algorithms_know_no_storage():
    found = {
        (module, part_of(name))
        for module in TREES
        for name in imports(module)
        if part_of(name) in OFF_LIMITS.get(part_of(module), ())
    }
    assert found == set()


def test_interfaces_reach_no_project_or_database():
    found = [
        f"{module}:{node.lineno}"
        for module in TREES
        if part_of(module) in INTERFACES
        for node in nodes(module, ast.Attribute)
        if node.attr in ("project", "database")
    ]
    assert found == []


@pytest.mark.parametrize(("library", "users"), [("textual", {"ui", "cli"}), ("typer", {"cli"})])
def test_only_interfaces_use_their_libraries(library, users):
    assert {part_of(m) for m in TREES if library in map(part_of, imports(m))} <= users


def test_no_folder_is_crowded():
    sizes = Counter(module.rpartition(".")[0] for module in TREES if "__" not in module)
    del sizes["rankers"]  # one small module for each
    assert {folder: size for folder, size in sizes.items() if size > MOST_MODULES} == {}


def test_no_two_classes_share_a_name():
    homes = defaultdict(list)
    for module, tree in TREES.items():
        for node in tree.body:
            if isinstance(node, ast.ClassDef):
                homes[node.name.lstrip("_")].append(module)
    assert {name: modules for name, modules in homes.items() if len(modules) > 1} == {}


def test_each_folder_of_tests_mirrors_a_package():
    folders = {path.parent.relative_to(TESTS) for path in TESTS.rglob("test_*.py")}
    assert [folder for folder in folders if not (PACKAGE / folder / "__init__.py").exists()] == []
