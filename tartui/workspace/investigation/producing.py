"""Choosing what a production holds and what it withholds."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from tartui.model.document import Decision
from tartui.model.errors import TartuiError
from tartui.model.text import counted, first_few
from tartui.model.watching import OnStep, unwatched
from tartui.output.production.account import CLEARED, Production
from tartui.output.production.numbering import Bates, earlier_volumes
from tartui.output.production.volume import Volume, VolumeOptions
from tartui.output.production.withholding import tags_by_row
from tartui.review.live import Review
from tartui.store.lock import turn_at
from tartui.workspace.exporting import as_team
from tartui.workspace.investigation.selection import selected_rows, tags_named
from tartui.workspace.searching.rows import rows_matching

_PRIVILEGE = re.compile(r"priv[ie]l[ei]d?g|\bpriv\b|attorney client|work ?product")  # or misspelt
_DENIED = re.compile(r"\b(not?|non|un) ?priv\w*")


@dataclass(frozen=True)
class ProductionOptions(VolumeOptions):
    tags: str | Sequence[str] = ()
    query: str | None = None
    withhold: str | Sequence[str] = ()
    withhold_query: str | None = None
    release_privileged: bool = False


def next_bates(review: Review) -> Bates:
    return Bates.after(earlier_volumes(review.project.database), None, None)


def produce(
    review: Review, folder: Path, options: ProductionOptions, on_step: OnStep = unwatched
) -> Production:
    """By the team's labels and tags, whoever asks. Two at once would take the same numbers."""
    waiting = partial(on_step, "Waiting for another production", 0, 1)
    with turn_at(review.project, "producing", waiting):
        return _produce(review, folder, options, on_step)


def _produce(
    review: Review, folder: Path, options: ProductionOptions, on_step: OnStep
) -> Production:
    volume, team = Volume(review.project, folder, options), as_team(review)
    remarks = team.project.sources.unfinished_notices()
    if options.tags or options.query is not None:
        chosen = selected_rows(team, options.tags, options.query)
    else:
        chosen = _relevant(team, remarks)
    if not chosen:
        raise TartuiError("nothing to produce: no document is relevant, or has that tag or wording")
    tags = tags_by_row(team.project)
    cleared = {row for row, own in tags.items() if CLEARED in map(_spaced, own)}
    production = volume.write(chosen, _marked(team, tags, options), cleared, on_step)
    production.remarks += remarks
    return production


def _relevant(team: Review, remarks: list[str]) -> list[int]:
    decisions = {row: team.ledger.decision(row) for row in team.ledger.rows()}
    if maybes := list(decisions.values()).count(Decision.MAYBE):
        remarks.append(f"Not chosen: {counted(maybes, 'maybe or conflict', 'maybes or conflicts')}")
    if unread := int(team.tally.unread.sum()):
        remarks.append(f"Unread: {unread:,}. Only those in a relevant document's family go out")
    return [row for row, decision in decisions.items() if decision is Decision.RELEVANT]


def _marked(team: Review, tags: dict[int, set[str]], options: ProductionOptions) -> dict[int, str]:
    named = {t.casefold() for t in tags_named(options.withhold)}
    used = {tag for own in tags.values() for tag in own}
    _require_in_use(named - {"privileged", ""}, used)
    marked = {}
    if options.withhold_query is not None:
        rows = rows_matching(team, options.withhold_query)
        marked = dict.fromkeys(rows, f"found by the search {options.withhold_query}")
    if not options.release_privileged:
        named.update(filter(_claims_privilege, used))
    for row, own in tags.items():
        if telling := sorted(own & named):
            marked[row] = f"tagged {', '.join(telling)}"
    return marked


def _spaced(tag: str) -> str:
    return re.sub(r"[\W_]+", " ", tag)


def _claims_privilege(tag: str) -> bool:
    return _PRIVILEGE.search(_DENIED.sub("", _spaced(tag))) is not None


def _require_in_use(named: set[str], used: Iterable[str]) -> None:
    """A mistyped tag would withhold nothing."""
    if unknown := named.difference(used):
        known = f"In use: {first_few(sorted(used), 20)}" if used else "No tag is in use"
        raise TartuiError(f"no document has the tag '{min(unknown)}' to withhold. {known}")
