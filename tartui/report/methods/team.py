"""What the methods paragraph says of the votes at either stage."""

from collections.abc import Iterator

from tartui.model.text import counted
from tartui.report.methods.phrases import MOST_NAMED, joined, person, shares, some_of, were
from tartui.report.methods.references import KAPPA
from tartui.report.screening import StageWork, by_count
from tartui.store.topics import DEFAULT
from tartui.team.agreement import Agreement


def vote_sentences(work: StageWork, opening: str, verb: str, what: str, unit: str) -> Iterator[str]:
    """Who did `verb` to `what`, which is all that has a vote."""
    screening = work.screening
    read, people = len(screening.first_votes), by_count(screening.by_reviewer)
    if len(people) == 1:
        named = "" if DEFAULT in people else f" ({min(people)})"
        yield f"{opening}, 1 reviewer{named} {verb} {what}."
    elif set(people.values()) == {read}:
        names = joined(map(person, people))
        yield f"{opening}, {len(people)} reviewers ({names}) each {verb} the same {what}."
    else:
        yield f"{opening}, we {verb} {what}: {shares(people, verb)}."
        several = "two votes" if len(people) == 2 else "two or more votes"
        if not screening.several_votes:
            yield f"No {unit} had two votes."
        elif once := read - screening.several_votes:
            yield f"Of these, {screening.several_votes:,} had {several} and {once:,} had one."
        else:
            yield f"Each had {several}."
    if screening.not_blind:
        yield f"On {counted(screening.not_blind, unit)}, the later vote was not blind."
    elif screening.several_votes:
        yield "The reviewers were blind to each other's votes."
    if work.awaiting:
        yield (
            f"A decision needed {work.votes_needed} votes, and {were(work.awaiting, unit)} still "
            "short of them."
        )


def pilot_sentences(work: StageWork, unit: str) -> Iterator[str]:
    if work.pilot_agreements:
        pairs = _pairs(work.pilot_agreements)
        yield f"In a pilot on {counted(work.piloted, f'randomly drawn {unit}')}, {pairs}."


def agreement_sentences(work: StageWork, unit: str, on: str = "") -> Iterator[str]:
    """`on` says what people may disagree on, if that is more than kappa counts."""
    if work.agreements:
        yield f"Of the {unit}s judged twice, {_pairs(work.agreements)}."
    if work.settled:
        settlers = some_of(list(map(person, by_count(work.screening.by_settler))))
        rest = f"{work.conflicts:,} remained" if work.conflicts else "none remained"
        yield (
            f"Disagreements{on} were settled by a final decision, which {settlers} recorded for "
            f"{counted(work.settled, unit)}, and {rest} open."
        )
    elif work.conflicts:
        yield f"On {counted(work.conflicts, unit)}, the disagreement had not been settled."


def kappa_sentences(*stages: StageWork) -> Iterator[str]:
    if any(pair.kappa is not None for work in stages for pair in work.agreements):
        yield f"Kappa ({KAPPA.mark}) refers to each reviewer's own last vote, not to settlements."


def _pairs(pairs: list[Agreement]) -> str:
    kappas = sorted(pair.kappa for pair in pairs if pair.kappa is not None)
    if len(pairs) > MOST_NAMED and len(kappas) > 1:
        return (
            f"Cohen's kappa, defined for {len(kappas):,} pairs of reviewers, ranged from "
            f"{kappas[0]:.2f} to {kappas[-1]:.2f}"
        )
    return "; ".join(map(_pair, pairs))


def _pair(pair: Agreement) -> str:
    names = joined(map(person, pair.reviewers))
    agreed = f"{names} agreed on {pair.agreed:,} of {pair.documents:,}"
    if pair.kappa is None:
        return agreed
    interval = ", 95% CI {:.2f} to {:.2f}".format(*pair.interval) if pair.interval else ""
    return f"{agreed} (Cohen's kappa {pair.kappa:.2f}{interval})"
