"""What the methods paragraph says of the full-text stage."""

from collections.abc import Iterator

from tartui.model.text import counted
from tartui.report.facts import Facts
from tartui.report.methods.phrases import were
from tartui.report.methods.team import agreement_sentences, pilot_sentences, vote_sentences
from tartui.report.prisma.census import Fate
from tartui.report.prisma.counts import ASSESSED, PENDING_REPORTS, SOUGHT, BoxCounts


def full_text_sentences(facts: Facts) -> Iterator[str]:
    counts, work = BoxCounts(facts.census), facts.at_full_text
    sought = counts.of(*SOUGHT)
    if not (facts.systematic and sought):
        return
    if sought == counts.of(Fate.REPORT_UNREAD):
        yield f"No full text had been assessed in tartui, of {sought:,} that passed screening."
        return
    missing = counts.of(Fate.NOT_RETRIEVED)
    lost = f", of which {missing:,} could not be retrieved" if missing else ""
    yield f"We sought the full text of {counted(sought, 'report')}{lost}."
    if voted := len(work.screening.first_votes):
        what = counted(voted, "report") + (", counting any not retrieved" if missing else "")
        yield from vote_sentences(work, "At that stage", "judged", what, "report")
    yield from pilot_sentences(work, "report")
    if imported := len(work.screening.imported):
        yield f"For {counted(imported, 'report')}, we took the imported decision."
    yield from agreement_sentences(work, "report", " on the decision or its reason")
    if counts.of(*ASSESSED):
        yield _result(counts)
    if pending := counts.of(*PENDING_REPORTS):
        yield f"At the time of this report, {were(pending, 'report')} still to be decided."


def _result(counts: BoxCounts) -> str:
    reasons = counts.reasons(Fate.REPORT_EXCLUDED)
    listed = "; ".join(f"{reason}, {count:,}" for reason, count in reasons.items())
    excluded = f"{sum(reasons.values()):,} ({listed})" if reasons else "none"
    reports, studies = counts.of(Fate.INCLUDED), counted(len(counts.studies), "study", "studies")
    included = f"{counted(reports, 'report')} of {studies}" if reports else "none"
    return (
        f"Of {counted(counts.of(*ASSESSED), 'report')} assessed for eligibility, we excluded "
        f"{excluded} and included {included}."
    )
