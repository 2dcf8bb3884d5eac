"""What a set of acts should come to, by brute force and without the product's policy."""

from dataclasses import dataclass, field
from itertools import combinations

NAMELESS = "default"


@dataclass(eq=False)
class Act:
    """`kind` is vote, settle, import, note or undo. `past` is a nameless person's earlier acts."""

    kind: str
    who: str
    row: int
    label: str | None = None
    note: str = ""
    tags: tuple = ()
    undoes: "Act | None" = None
    past: tuple = ()
    first: bool = False  # whether its maker saw no label on the document
    overrides: set = field(default_factory=set)
    rewrites: set = field(default_factory=set)


def standing(acts, group):
    undone = {act.undoes for act in acts}
    return [act for act in acts if act.row in group and act.kind != "undo" and act not in undone]


def is_by(person, act):
    """A person is a name, or the line of acts of somebody without one."""
    return act.kind != "import" and (
        act.who == person if isinstance(person, str) else act in person
    )


def is_among(act, superseded):
    """The same first label, by one named person or from a file, is one label in all copies."""

    def gist(a):
        return a.first, a.kind, a.who, a.row, a.label, a.note

    return act in superseded or (act.first and gist(act) in map(gist, superseded))


def last(acts):
    return [act for act in acts if not any(is_among(act, other.overrides) for other in acts)]


def of_kind(acts, *kinds):
    return [act for act in acts if act.kind in kinds]


def labels(acts, person=None):
    imports = last(of_kind(acts, "import"))
    if person is None:
        return last(of_kind(acts, "vote", "settle")) or imports
    votes = of_kind(acts, "vote")
    seen = last([vote for vote in votes if is_by(person, vote)] + of_kind(acts, "settle"))
    if own := of_kind(seen, "vote"):
        corrections = [vote for vote in last(votes) if vote.overrides.intersection(own)]
        return [vote for vote in last(votes) if vote in own] or corrections
    return seen or imports


def noted(acts, person=None):
    own = [act for act in of_kind(acts, "note") if person is None or is_by(person, act)]
    return own + [act for act in of_kind(acts, "import") if act.note]


def notes(acts, person=None):
    seen = noted(acts, person)
    return [act for act in seen if not any(is_among(act, other.rewrites) for other in seen)]


def inform(act, held, person):
    """Record what the act supersedes among those that stood on its document in its copy."""
    if act.kind == "note":
        for earlier in noted(held, person):
            act.rewrites |= {earlier, *earlier.rewrites}
        return
    if act.kind == "vote":
        own = [vote for vote in held if is_by(person, vote)]
        act.first = act.who != NAMELESS and not labels(held, person)
        overridden = of_kind(own + labels(held, person), "vote")
    elif act.kind == "settle":
        overridden = of_kind(held, "vote", "settle")
    else:
        overridden = of_kind(held, "import")
        act.first = not overridden
        act.rewrites = {earlier for earlier in overridden if earlier.row == act.row and act.note}
    for earlier in overridden:
        act.overrides |= {earlier, *earlier.overrides}


def nameless_people(acts):
    """One for each line of nameless acts that nobody has continued."""
    own = [act for act in acts if act.who == NAMELESS and act.kind != "import"]
    continued = {earlier for act in own for earlier in act.past}
    return [(*act.past, act) for act in own if act not in continued]


def view(acts, groups, person=None):
    """For each group: the decision, whether it is a conflict, the notes and the tags."""
    found = []
    for group in groups:
        held = standing(acts, group)
        said, written = {act.label for act in labels(held, person)}, notes(held, person)
        decision = "maybe" if len(said) > 1 else min(said, default="")
        texts = sorted({act.note for act in written if act.note})
        tags = sorted({tag for act in written for tag in act.tags})
        found.append((decision, len(said) > 1, texts, tags))
    return found


def agreement(acts, groups, people):
    """Documents in common, documents agreed on and kappa, for each pair that has any."""
    found = []
    for pair in combinations(people, 2):
        said = []
        for group in groups:
            votes = last(of_kind(standing(acts, group), "vote"))
            ours, theirs = ({vote for vote in votes if is_by(one, vote)} for one in pair)
            a, b = ({vote.label for vote in own} for own in (ours, theirs))
            if len(a) == len(b) == 1 and not ours & theirs:
                said.append((*a, *b))
        if said:
            agreed = sum(a == b for a, b in said)
            chance = sum(a == b for a, _ in said for _, b in said) / len(said) ** 2
            kappa = 9 if chance == 1 else (agreed / len(said) - chance) / (1 - chance)
            found.append((len(said), agreed, round(kappa, 6)))
    return sorted(found)
