"""What the methods paragraph says of the votes at either stage."""

from collections.abc import Iterator

from tartui.model.text import counted
from tartui.report.methods.phrases import MOST_NAMED, joined, person, shares, were
from tartui.report.methods.references import KAPPA
from tartui.report.screening import StageWork, by_count
from tartui.team.agreement import Agreement


def vote_sentences(work: StageWork, unit: str) -> Iterator[str]:
    screening = work.screening
    read, people = len(screening.first_votes), len(screening.by_reviewer)
    if people > 1:
        several = "two votes" if people == 2 else "two or more votes"
        if not screening.several_votes:
            yield f"No {unit} had two votes."
        elif screening.several_votes == read:
            yield f"Each had {several}."
        else:
            once = read - screening.several_votes
            yield f"Of these, {screening.several_votes:,} had {several} and {once:,} had one."
    if screening.not_blind:
        yield f"On {counted(screening.not_blind, unit)}, the later vote was not blind."
    elif screening.several_votes:
        yield "The reviewers voted independently, blind to each other's votes."
    if work.awaiting:
        yield (
            f"A decision needed {work.votes_needed} votes, and {were(work.awaiting, unit)} still "
            "short of them."
        )


def pilot_sentences(work: StageWork, unit: str) -> Iterator[str]:
    if work.pilot_agreements:
        pairs = _pairs(work.pilot_agreements)
        yield f"In a pilot on {counted(work.piloted, f'randomly drawn {unit}')}, {pairs}."


def agreement_sentences(work: StageWork, unit: str) -> Iterator[str]:
    if work.agreements:
        yield f"Of the {unit}s that two reviewers labelled, {_pairs(work.agreements)}."
    if any(pair.kappa is not None for pair in work.agreements):
        yield f"Kappa ({KAPPA.mark}) was computed on the reviewers' own votes, before settlements."
    if work.settled or work.conflicts:
        settlers = by_count(work.screening.by_settler)
        who = f" ({shares(settlers, 'recorded')})" if work.settled and settlers else ""
        yield (
            f"We settled {counted(work.settled, 'disagreement')} by a final decision{who}, and "
            f"{work.conflicts or 'none'} remained open."
        )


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
