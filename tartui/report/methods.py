"""A paragraph for a paper or an affidavit. It claims only what the project's records show."""

from collections import Counter
from collections.abc import Iterable, Iterator

from tartui.model.document import Origin
from tartui.model.ledger.entry import Entry
from tartui.model.specs import name_in
from tartui.model.text import counted
from tartui.report.facts import Facts
from tartui.report.methods_validation import validation_sentences
from tartui.report.screening import by_count
from tartui.review.strategy import RANKED
from tartui.stopping.registry import make_rule
from tartui.store.topics import DEFAULT
from tartui.validate.wording import percent

_BY_WORDS = "by a match with search terms"
_AT_RANDOM = "at random"
_LEARNING = "by continuous active learning"
_NOT_LEARNING = {
    "bm25": _BY_WORDS,
    "keywords": _BY_WORDS,
    "diverse": "in a diverse starting sample",
    "random": _AT_RANDOM,
}
_WAYS = {
    Origin.RANDOM: _AT_RANDOM,
    Origin.UNCERTAIN: "as cases that the ranker was unsure of",
    Origin.SAMPLED: "in a protocol's sample",
    Origin.PROBED: "in checks of groups that the ranking said little about",
    Origin.SEARCHED: "by searching or browsing",
}
_SETTINGS = {
    "criteria": "criteria",
    "ranker": "ranker",
    "protocol": "protocol",
    "rule": "stopping rule",
    "recall": "recall target",
}
_MOST_NAMED = 5


def methods_paragraph(facts: Facts, version: str) -> str:
    parts = (_collection, _reviewers, _order, _outcome, _stopping, _team)
    sentences = [sentence for part in parts for sentence in part(facts)]
    sentences += validation_sentences(facts.validations, facts.unit)
    return " ".join([*sentences, f"These figures were compiled with tartui {version}."])


def _joined(parts: Iterable[str]) -> str:
    *first, last = parts
    return f"{', '.join(first)} and {last}" if first else last


def _some_of(names: list[str]) -> str:
    rest = [counted(len(names) - _MOST_NAMED, "other")] if len(names) > _MOST_NAMED else []
    return _joined([*names[:_MOST_NAMED], *rest])


def _were(count: int, noun: str = "") -> str:
    verb = "was" if count == 1 else "were"
    return f"{counted(count, noun)} {verb}" if noun else f"{count:,} {verb}"


def _person(name: str) -> str:
    return "an unnamed reviewer" if name == DEFAULT else name


def _collection(facts: Facts) -> Iterator[str]:
    flow = facts.flow
    source = "source file" if facts.only_files else "source"
    sentence = (
        f"We identified {counted(flow.identified, facts.unit)} in "
        f"{counted(len(flow.by_file), source)}"
    )
    if flow.duplicates:
        sentence += f" and removed {counted(flow.duplicates, 'duplicate')}"
        sentence += f", leaving {flow.distinct:,}"
    yield f"{sentence}."
    if 0 < flow.pages < flow.identified:
        pages = counted(flow.pages, "is a page of a PDF", "are pages of PDFs")
        yield f"Of those identified, {pages}."
    if facts.merged_by_hand:
        yield f"{_were(facts.merged_by_hand, 'pair')} marked as duplicates by hand."
    if names := list(facts.progress.unfinished):
        yield f"The import of {_some_of(names)} was unfinished, so these counts are incomplete."
    if flow.withdrawn:
        yield (
            f"We withdrew {counted(len(flow.withdrawn), 'source')} "
            f"({_some_of(list(flow.withdrawn))}) with "
            f"{counted(sum(flow.withdrawn.values()), 'record')}, which these counts leave out."
        )


def _reviewers(facts: Facts) -> Iterator[str]:
    screening, unit = facts.screening, facts.unit
    read, people = len(screening.first_votes), by_count(screening.by_reviewer)
    if not read:
        yield f"No {unit} was screened with tartui."
        return
    screened = f"{counted(read, unit)} ({percent(read / facts.flow.distinct)})"
    if len(people) == 1:
        yield f"Using tartui, 1 reviewer screened {screened}."
        return
    shares = _joined(f"{_person(name)} screened {count:,}" for name, count in people.items())
    yield f"Using tartui, we screened {screened} in all: {shares}."
    several = "two votes" if len(people) == 2 else "two or more votes"
    if not screening.several_votes:
        yield f"No {unit} had two votes."
    elif screening.several_votes == read:
        yield f"Each had {several}."
    else:
        once = read - screening.several_votes
        yield f"Of these, {screening.several_votes:,} had {several} and {once:,} had one."
    if screening.not_blind:
        yield f"On {counted(screening.not_blind, unit)}, the later vote was not blind."


def _way(vote: Entry) -> str:
    """How the document came up."""
    if vote.origin in (Origin.RANKED, Origin.RANDOM) and vote.ranker:
        if way := _NOT_LEARNING.get(name_in(vote.ranker)):
            return way
        if vote.origin is Origin.RANKED:
            return _LEARNING
    return _WAYS.get(vote.origin, "as a second look at an earlier label")


def _order(facts: Facts) -> Iterator[str]:
    votes, unit = facts.screening.first_votes, facts.unit
    if ways := by_count(Counter(map(_way, votes))):
        parts = _joined(f"{counted(count, unit)} came up {way}" for way, count in ways.items())
        yield f"In the screening, {parts}."
    if learners := by_count(Counter(vote.ranker for vote in votes if _way(vote) == _LEARNING)):
        shares = _joined(f"{name} for {count:,}" for name, count in learners.items())
        named = shares if len(learners) > 1 else min(learners)
        yield f"The ranker ({named}) was retrained as labels came in."
    for protocol, count in by_count(facts.protocols).items():
        if protocol not in ("", RANKED):
            yield f"{_were(count, unit)} screened under the {protocol} protocol."
    if limited := sum(vote.scope is not None for vote in votes):
        yield f"{_were(limited, unit)} screened while the review was limited to some clusters."
    if changed := [words for name, words in _SETTINGS.items() if name in facts.changed]:
        yield f"After screening had begun, we changed the {_joined(changed)}."


def _outcome(facts: Facts) -> Iterator[str]:
    flow, unit, screening = facts.flow, facts.unit, facts.screening
    further = f"further {unit}" if screening.first_votes else unit
    if flow.imported:
        yield f"For {counted(flow.imported, further)}, we took the imported label."
    if screening.settled_only:
        yield f"{_were(screening.settled_only, further)} decided by a settlement alone."
    if flow.screened:
        undecided = flow.maybe + flow.conflicts
        rest = f"; {undecided:,} remained undecided" if undecided else ""
        yield f"In all, {_were(flow.included)} judged relevant and {flow.excluded:,} not{rest}."
    if flow.machine_included or flow.machine_excluded:
        yield (
            f"A classifier included {counted(flow.machine_included, further)} and excluded "
            f"{flow.machine_excluded:,}, none of which has a reviewer's label."
        )
    if flow.unreadable_unseen:
        yield (
            f"{counted(flow.unreadable_unseen, unit)} without machine-readable text, which the "
            "ranker could not assess, went unscreened."
        )


def _stopping(facts: Facts) -> Iterator[str]:
    """The rule is judged now, so nothing here says that it is why the reading ended."""
    progress, unit = facts.progress, facts.unit
    if progress.scope:
        yield (
            f"The review was last limited to {counted(progress.documents, unit)} "
            f"({progress.scope}), and {_were(facts.flow.outside_limit, unit)} left unread and "
            "unclassified outside that limit."
        )
    if not progress.read or not progress.unread:
        return
    within = " within the limit" if progress.scope else ""
    state = "had been met" if progress.enough_read else "had not been met"
    if progress.indicators[progress.rule].met and progress.follow_up:
        state += f": {_were(progress.follow_up)} still to be read, as {progress.follow_up_cause}"
    yield (
        f"At the time of this report, with {counted(progress.unread, unit)} unread{within}, the "
        f"stopping criterion ({_criterion(facts)}) {state}."
    )
    if unfound := progress.unfound:
        yield (
            f"The number of relevant {unit}s still unread{within} was estimated at "
            f"{unfound.likely:,} (90% range {unfound.low:,} to {unfound.high:,})."
        )
    if progress.enough_read and progress.rule == "default":
        yield progress.record


def _criterion(facts: Facts) -> str:
    progress = facts.progress
    spec = progress.rule if facts.strategy.rule == "default" else facts.strategy.rule
    rule = "tartui's default rule" if spec == "default" else f"the {spec} rule"
    if make_rule(spec, 0.5) == make_rule(spec, 1):  # it takes no target
        return rule
    return f"{rule}, with a recall target of {100 * progress.recall:g}%"


def _team(facts: Facts) -> Iterator[str]:
    unit, pairs = facts.unit, facts.agreements
    if facts.checked:
        yield (
            f"As quality control, {_were(facts.checked, f'randomly chosen {unit}')} labelled "
            f"blind by another person, who differed on {facts.overturned:,}."
        )
    kappas = sorted(pair.kappa for pair in pairs if pair.kappa is not None)
    if len(pairs) > _MOST_NAMED and len(kappas) > 1:
        yield (
            f"Cohen's kappa, defined for {len(kappas):,} pairs of reviewers, ranged from "
            f"{kappas[0]:.2f} to {kappas[-1]:.2f}."
        )
    elif pairs:
        for pair in pairs:
            kappa = "" if pair.kappa is None else f" (Cohen's kappa {pair.kappa:.2f})"
            yield (
                f"Of the {counted(pair.documents, unit)} that both labelled, "
                f"{_joined(map(_person, pair.reviewers))} agreed on {pair.agreed:,}{kappa}."
            )
    if facts.settled or facts.flow.conflicts:
        yield (
            f"We settled {counted(facts.settled, 'disagreement')}, and "
            f"{facts.flow.conflicts:,} remained open."
        )
