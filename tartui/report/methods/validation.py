"""What the methods paragraph says of validation samples."""

from collections.abc import Iterator, Sequence

from tartui.model.text import counted
from tartui.validate.codings import WHOLE_REVIEW
from tartui.validate.wording import Data, elusion_premise, percent, span


def validation_sentences(validations: Sequence[Data], unit: str) -> Iterator[str]:
    """An outdated sample is owned up to, but its figures are not those of this review."""
    for validation in validations:
        if validation["complete"] and validation["outdated"]:
            yield (
                f"A validation sample of {counted(validation['sample'], unit)} was drawn on "
                f"{validation['drawn'][:10]} and judged, but the collection or its labels have "
                "changed since, so its estimates do not apply to the review as reported here."
            )
        elif validation["complete"]:
            test = _elusion if validation["test"] == "elusion" else _confusion
            yield test(validation, unit)
            if unsure := sum(stratum["unsure"] for stratum in validation["results"]["strata"]):
                yield f"Of that sample, {unsure:,} could not be judged."
            if validation["criteria_changed"]:
                yield "The criteria were edited after that sample was drawn."
    if unfinished := sum(not validation["complete"] for validation in validations):
        yield f"We drew {counted(unfinished, 'validation sample')} without finishing."


def _judges(validation: Data) -> str:
    everyone, reviewers = len(validation["validators"]), len(validation["validators_who_reviewed"])
    if everyone == 1:
        return "A reviewer" if reviewers else "A validator"
    also = f" ({reviewers:,} of whom also reviewed)" if reviewers else ""
    return f"A team of {everyone:,} validators{also}"


def _elusion(validation: Data, unit: str) -> str:
    results, (review,) = validation["results"], validation["reviews"]
    sampled = [stratum for stratum in results["strata"] if stratum["sampled"]]
    whole = all(stratum["sampled"] == stratum["size"] for stratum in sampled)
    extent = "a complete set" if whole else "a random sample"
    whose = "" if review == WHOLE_REVIEW else f" of {review}"
    judged = counted(validation["sample"], f"unread {unit}")
    return (
        f"{_judges(validation)} judged {extent} of {judged} "
        f"(elusion test{whose}; seed {validation['seed']}) and found "
        f"{sum(stratum['hits'] for stratum in sampled):,} relevant, which puts recall at "
        f"{percent(results['elusion']['recall'])} (one-sided 95% bound "
        f"{percent(results['elusion']['least_recall'])}) if {elusion_premise(validation)}."
    )


def _confusion(validation: Data, unit: str) -> str:
    figures = []
    for review in validation["results"]["reviews"]:
        whose = "" if review["name"] == WHOLE_REVIEW else f"for {review['name']}, "
        recall, precision = _figure(review["recall"]), _figure(review["precision"])
        figures.append(f"{whose}recall was {recall} and precision {precision}")
    judged = f"a stratified random sample of {counted(validation['sample'], unit)}"
    if validation["sample"] == validation["documents"]:
        judged = f"the whole collection of {counted(validation['sample'], unit)}"
    return (
        f"{_judges(validation)}, shown no earlier labels, judged {judged} (the confusion test of "
        f"O'Halloran et al.; seed {validation['seed']}). Weighted by stratum, {'; '.join(figures)}."
    )


def _figure(estimate: Data) -> str:
    if estimate["value"] is None:
        return "undefined"
    low, high = estimate["interval"]
    doubt = "no sampling error" if low == high else f"95% interval {span((low, high))}"
    return f"{percent(estimate['value'])} ({doubt})"
