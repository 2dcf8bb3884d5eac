"""A paragraph for a paper or an affidavit. It claims only what the ledger shows."""

from collections.abc import Iterator
from typing import Any

from tartui.documents import Origin
from tartui.output.report.facts import Facts
from tartui.output.validation_text import percent, span
from tartui.review.strategy import RANKED
from tartui.text import counted
from tartui.validate.codings import WHOLE_REVIEW


def methods_paragraph(facts: Facts, version: str) -> str:
    parts = (_collection(facts), _screening(facts, version), _stopping(facts), _team(facts))
    sentences = [sentence for part in parts for sentence in part]
    finished = [v for v in facts.validations if v["complete"]]
    sentences += map(_validation, finished)
    if unfinished := len(facts.validations) - len(finished):
        sentences.append(f"We drew {counted(unfinished, 'validation sample')} without finishing.")
    return " ".join(sentences)


def _collection(facts: Facts) -> Iterator[str]:
    flow = facts.flow
    left = flow.identified - flow.duplicates
    removed = f" and removed {counted(flow.duplicates, 'duplicate')}, leaving {left:,}"
    yield (
        f"We identified {counted(flow.identified, 'record')} in "
        f"{counted(len(flow.by_file), 'source file')}{removed * bool(flow.duplicates)}."
    )


def _screening(facts: Facts, version: str) -> Iterator[str]:
    flow, read = facts.flow, facts.flow.screened - facts.flow.imported
    if read:
        share = read / (flow.identified - flow.duplicates)
        yield (
            f"Using tartui {version}, {counted(len(facts.reviewers), 'reviewer')} screened "
            f"{counted(read, 'record')} ({share:.1%})."
        )
    else:
        yield f"No record was screened with tartui {version}."
    learners = [name for name in facts.rankers if name not in ("bm25", "")]
    if learners:
        yield (
            "Records were prioritised by continuous active learning, with the ranker "
            f"({', '.join(learners)}) retrained as labels came in."
        )
    if facts.protocol != RANKED:
        yield f"Batches followed the {facts.protocol} protocol."
    if searched := facts.origins[Origin.SEARCHED]:
        yield f"Reviewers reached {searched:,} of the records by searching or browsing."
    if flow.imported:
        yield f"We imported the labels of {counted(flow.imported, 'record')}."
    if facts.progress.scope:
        yield f"Screening was limited to part of the collection ({facts.progress.scope})."
    if flow.screened:
        undecided = flow.maybe + flow.conflicts
        yield (
            f"In all, {flow.included:,} were judged relevant and {flow.excluded:,} not"
            + f"; {undecided:,} remained undecided" * bool(undecided)
            + "."
        )
    if flow.machine_included or flow.machine_excluded:
        yield (
            f"A classifier included {flow.machine_included:,} further records and excluded "
            f"{flow.machine_excluded:,}, none of which a reviewer read."
        )
    if flow.unreadable_unseen:
        yield (
            f"No reviewer saw {counted(flow.unreadable_unseen, 'record')} without "
            "machine-readable text, which the ranker could not assess."
        )


def _stopping(facts: Facts) -> Iterator[str]:
    progress = facts.progress
    if not progress.read or not progress.unread:
        return
    rule = "tartui's default rule" if progress.rule == "default" else f"the {progress.rule} rule"
    yield (
        f"With {counted(progress.unread, 'record')} unread, the stopping criterion ({rule}, with "
        f"a recall target of {100 * progress.recall:g}%) had "
        f"{'' if progress.enough_read else 'not '}been met."
    )
    if unfound := progress.unfound:
        yield (
            f"The number of relevant records among them was estimated at {unfound.likely:,} "
            f"(90% range {unfound.low:,} to {unfound.high:,})."
        )
    if progress.enough_read and progress.rule == "default":
        yield progress.record


def _team(facts: Facts) -> Iterator[str]:
    if facts.checked:
        yield (
            f"As quality control, a second person labelled {facts.checked:,} randomly chosen "
            f"records blind, and differed on {facts.overturned:,}."
        )
    kappas = [a.kappa for a in facts.agreements if a.kappa is not None]
    if len(facts.agreements) == 1:
        (pair,) = facts.agreements
        kappa = f" (Cohen's kappa {kappas[0]:.2f})" if kappas else ""
        yield (
            f"Two reviewers agreed on {pair.agreed:,} of the {counted(pair.documents, 'record')} "
            f"that both labelled{kappa}."
        )
    elif kappas:
        yield (
            f"Cohen's kappa between pairs of reviewers ranged from {min(kappas):.2f} to "
            f"{max(kappas):.2f}."
        )
    if facts.settled or facts.flow.conflicts:
        yield (
            f"Of {counted(facts.settled + facts.flow.conflicts, 'disagreement')}, we settled "
            f"{facts.settled:,}."
        )


def _validation(validation: dict[str, Any]) -> str:
    results, sampled = validation["results"], validation["sample"]
    who = "A reviewer" if validation["validators_who_reviewed"] else "A validator"
    when = ", drawn before the review's last changes" * validation["outdated"]
    drawn = f"seed {validation['seed']}{when}"
    if validation["test"] == "elusion":
        elusion = results["elusion"]
        return (
            f"{who} judged a random sample of {sampled:,} unread records (elusion test; {drawn}) "
            f"and found {sum(s['hits'] for s in results['strata']):,} relevant, which puts recall "
            f"at {percent(elusion['recall'])} (one-sided 95% bound "
            f"{percent(elusion['least_recall'])}) if the reviewers made no errors."
        )
    named = validation["reviews"] != [WHOLE_REVIEW]
    figures = [
        f"for {review['name']}, " * named
        + f"recall was {_figure(review['recall'])} and precision {_figure(review['precision'])}"
        for review in results["reviews"]
    ]
    return (
        f"{who}, shown no earlier labels, judged a stratified random sample of {sampled:,} records "
        f"(the confusion test of O'Halloran et al.; {drawn}). Weighted by stratum, "
        f"{'; '.join(figures)}."
    )


def _figure(estimate: dict[str, Any]) -> str:
    low, high = estimate["interval"]
    doubt = "no sampling error" if low == high else f"95% interval {span((low, high))}"
    return f"{percent(estimate['value'])} ({doubt})"
