"""What the methods paragraph says of screening: who read what, in which order, with what result."""

from collections import Counter
from collections.abc import Iterator

from tartui.model.document import Origin
from tartui.model.ledger.entry import Entry
from tartui.model.specs import name_in
from tartui.model.text import counted
from tartui.report.facts import Facts
from tartui.report.methods.phrases import joined, were
from tartui.report.methods.references import ACTIVE_LEARNING
from tartui.report.methods.team import agreement_sentences, pilot_sentences, vote_sentences
from tartui.report.screening import by_count
from tartui.review.strategy import RANKED
from tartui.validate.wording import percent

_BY_WORDS = "by a match with search terms"
_AT_RANDOM = "at random"
_LEARNING = f"by continuous active learning ({ACTIVE_LEARNING.mark})"
_NOT_LEARNING = {
    "bm25": _BY_WORDS,
    "keywords": _BY_WORDS,
    "scores": "in the order of outside scores",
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
    "recall_of": "kind of recall aimed at",
    "votes": "number of votes needed",
}
_LEARNERS = {
    "default": "a weighted ridge regression on the words of the text",
    "semantic": "a weighted ridge regression on words and sentence embeddings",
    "autotar": "a logistic regression",
    "bmi": "a pairwise logistic regression",
    "nb": "a multinomial naive Bayes classifier",
    "svm": "a linear support vector machine",
}


def screening_sentences(facts: Facts) -> Iterator[str]:
    yield from _reviewers(facts)
    yield from pilot_sentences(facts.at_screening, facts.unit)
    yield from _order(facts)
    if facts.checked:
        yield (
            f"As quality control, {were(facts.checked, f'randomly chosen {facts.unit}')} labelled "
            f"blind by another person, who differed on {facts.overturned:,}."
        )
    yield from agreement_sentences(facts.at_screening, facts.unit)
    yield from _outcome(facts)


def _reviewers(facts: Facts) -> Iterator[str]:
    if not (read := len(facts.screening.first_votes)):
        yield f"No {facts.unit} was screened with tartui."
        return
    what = f"{counted(read, facts.unit)} ({percent(read / facts.flow.distinct)})"
    what += " on title and abstract" if facts.systematic else ""
    verb = "voted on" if _undecided_in_diagram(facts) else "screened"
    yield from vote_sentences(facts.at_screening, "Using tartui", verb, what, facts.unit)


def _undecided_in_diagram(facts: Facts) -> int:
    """The records that were read, and that the PRISMA diagram does not yet count as screened."""
    return facts.flow.conflicts + facts.flow.awaiting if facts.systematic else 0


def _way(vote: Entry) -> str:
    """How the document came up."""
    if vote.origin in (Origin.RANKED, Origin.RANDOM) and vote.ranker:
        if way := _NOT_LEARNING.get(name_in(vote.ranker)):
            return way
        if vote.origin is Origin.RANKED:
            return _LEARNING
    return _WAYS.get(vote.origin, "as a second look at an earlier label")


def _ranker(spec: str) -> str:
    name = "tartui's default" if spec == "default" else spec
    return f"{name}, {_LEARNERS[name_in(spec)]}" if name_in(spec) in _LEARNERS else name


def _order(facts: Facts) -> Iterator[str]:
    votes, unit = facts.screening.first_votes, facts.unit
    if ways := by_count(Counter(map(_way, votes))):
        (most, count), *others = ways.items()
        parts = [f"{were(count)} selected {most}", *(f"{n:,} {way}" for way, n in others)]
        yield f"Of the {unit}s read, {joined(parts) if others else f'all were selected {most}'}."
    if learners := by_count(Counter(vote.ranker for vote in votes if _way(vote) == _LEARNING)):
        each = "; ".join(f"{_ranker(spec)}, for {count:,}" for spec, count in learners.items())
        named = each if len(learners) > 1 else _ranker(min(learners))
        yield f"The ranker ({named}) was retrained as labels came in."
    for protocol, count in by_count(facts.protocols).items():
        if protocol not in ("", RANKED):
            yield f"{were(count, unit)} screened under the {protocol} protocol."
    if limited := sum(vote.scope is not None for vote in votes):
        yield f"{were(limited, unit)} screened while the review was limited to a subset."
    if changed := [words for name, words in _SETTINGS.items() if name in facts.changed]:
        yield f"After screening had begun, we changed the {joined(changed)}."


def _outcome(facts: Facts) -> Iterator[str]:
    flow, unit, screening = facts.flow, facts.unit, facts.screening
    further = f"further {unit}" if screening.first_votes else unit
    if flow.imported:
        yield f"For {counted(flow.imported, further)}, we took the imported label."
    if screening.settled_only:
        yield f"{were(screening.settled_only, further)} decided by a settlement alone."
    if flow.screened:
        passed_on = flow.maybe if facts.systematic else 0
        undecided = flow.maybe + flow.conflicts + flow.awaiting - passed_on
        rest = f"; {were(passed_on)} uncertain and kept for the full text" if passed_on else ""
        rest += f"; {undecided:,} remained undecided" if undecided else ""
        yield f"In all, {were(flow.included)} judged relevant and {flow.excluded:,} not{rest}."
        if pending := _undecided_in_diagram(facts):
            yield f"The flow diagram counts the {flow.screened - pending:,} decided as screened."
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
