"""The manual's links lead somewhere, and its guides work as they are written."""

import json
import re
import shlex
import subprocess
import sys
from itertools import pairwise
from pathlib import Path

import pytest
from chat_server import mock_hosts
from conftest import SCREENING
from screens import running

from tartui import api

ROOT = Path(__file__).parent.parent
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")]
GUIDES = [ROOT / "docs" / "first-review.md", *sorted(ROOT.glob("docs/guides/*.md"))]
BUILDS_ON = {"second-opinion": "review-and-stop"}
WANTED = re.compile("randomi[sz]ed|general education|Rival|salmonella", re.IGNORECASE)


def prose_of(page):
    return re.sub(r"^```.*?^```", "", page.read_text(encoding="utf-8"), flags=re.M | re.S)


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def links_of(page):
    for name, anchor in re.findall(r"\]\((?!\w+://)([^)#\s]*)#?([^)\s]*)\)", prose_of(page)):
        yield (page.parent / name).resolve() if name else page, anchor


def test_every_link_leads_somewhere():
    broken = [
        (page.name, target.name, anchor)
        for page in PAGES
        for target, anchor in links_of(page)
        if not target.exists() or (anchor and anchor not in anchors_of(target))
    ]
    assert broken == []


def test_every_page_and_picture_is_linked():
    linked = {target for page in PAGES for target, _ in links_of(page) if target != page}
    assert {path.resolve() for path in ROOT.glob("docs/**/*.*")} - linked == set()


def label_as_the_reader_would(project, words):
    named = dict(pairwise(words))
    seat = {"reviewer": named.get("--reviewer", "default"), "stage": named.get("--stage")}
    with api.open_review(project, **{key: own for key, own in seat.items() if own}) as review:
        for _ in range(7):
            for document in review.next_batch():
                review.label(document.id, bool(WANTED.search(f"{document.title} {document.text}")))


def follow(guide, tartui):
    blocks = re.findall(r"^```(sh|text)\n(.*?)^```", guide.read_text(encoding="utf-8"), re.M | re.S)
    printed = ""
    for kind, block in blocks:
        if kind == "text":
            assert block in printed.replace("\\", "/")
        for line in re.findall(r"^tartui (.*)", block, re.MULTILINE):
            words = shlex.split(line)
            outcome = tartui(*words)
            printed += outcome.out + outcome.err
            if ready := re.search(r"(\S+) is ready, but .* needs a terminal", outcome.err):
                label_as_the_reader_would(ready[1], words)
            else:
                assert outcome.code == 0, (line, outcome.err)
    assert printed


@pytest.mark.parametrize("guide", GUIDES, ids=lambda guide: guide.stem)
def test_a_guide_works_word_for_word(guide, tartui, monkeypatch):
    mock_hosts(monkeypatch)
    if "demo --samples" not in guide.read_text(encoding="utf-8"):
        tartui("demo", "--samples", "samples")
    if earlier := BUILDS_ON.get(guide.stem):
        follow(guide.with_stem(earlier), tartui)
    follow(guide, tartui)


EXTENDING = (ROOT / "docs" / "developing" / "extending.md").read_text(encoding="utf-8")
READER, RANKER, RULE, SCREEN = re.findall(r"^```python\n(.*?)^```", EXTENDING, re.M | re.S)


def json_with(examples, *words):
    """In a process of its own, as the examples change the registries."""
    program = "\n".join([*examples, "from tartui.cli.main import main; main()"])
    command = [sys.executable, "-c", program, *map(str, words), "--json"]
    return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)


def test_the_example_of_a_reader_works():
    records = "Title:: Reminders\nAbstract:: They work.\n\nTitle:: Letters\nAbstract:: Less so.\n"
    Path("export.txt").write_text(records, encoding="utf-8")
    assert json_with([READER], "add", "study", "export.txt")["added"] == 2


def test_the_examples_of_a_ranker_and_a_rule_work():
    options = ["--ranker", "centroid:against=0.3", "--rule", "quota:size=40", "--jobs", 1]
    (run,) = json_with([RANKER, RULE], "simulate", "review", SCREENING, *options)["runs"]
    assert run["wss95"] > 0.3
    assert 40 in [read for rule, read in run["stops"].items() if rule.startswith("quota")]


async def test_the_example_of_a_screen_works(review):
    defined = {"__name__": __name__}
    exec(SCREEN, defined)
    review.describe("Trials [of] reminders")
    async with running(review) as app:
        await app.app.push_screen(defined["CriteriaScreen"]())
        await app.settle()
        assert app.text.splitlines()[1].strip() == "Trials [of] reminders"
