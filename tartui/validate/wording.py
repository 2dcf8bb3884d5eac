"""A validation in words and figures, for the command line and the report."""

from collections.abc import Mapping
from typing import Any

from tartui.model.text import counted, first_few
from tartui.validate.strata import Code

Data = Mapping[str, Any]
OUTDATED = (
    "The review has changed since this sample was drawn. Its results describe the review as it "
    "stood then, not as it is."
)


def percent(share: float | None, form: str = ".1%") -> str:
    """Rounding never makes a share into all or none."""
    if share is None:
        return "undefined"
    written = format(share, form)
    return {"100.0%": ">99.9%", "0.0%": "<0.1%"}.get(written, written) if 0 < share < 1 else written


def span(limits: tuple[float, float], form: str = ".1%") -> str:
    return f"{percent(limits[0], form)} to {percent(limits[1], form)}"


def headline(validation: Data) -> str:
    reviews = " against ".join(validation["reviews"])
    return (
        f"{validation['test'].capitalize()} test of {reviews}: {validation['sample']:,} of "
        f"{counted(validation['documents'], 'document')}, drawn on {validation['drawn'][:10]} "
        f"with seed {validation['seed']}"
    )


def strata_table(validation: Data) -> tuple[list[str], list[list[str]]]:
    """Headings and rows; the first columns, one for each review, are words."""
    reviews = validation["reviews"]
    headings = [*(reviews if len(reviews) > 1 else ["Stratum"]), "Documents", "Sampled"]
    rows = [
        [*s["codes"], *(f"{s[name]:,}" for name in ("size", "sampled", "hits", "unsure"))]
        for s in validation["results"]["strata"]
    ]
    return [*headings, "Relevant", "Unsure"], rows


def estimates_table(validation: Data) -> tuple[list[str], list[list[str]]]:
    """Headings and rows; no rows for an elusion test."""
    results = validation["results"]
    reviews = results["reviews"]
    whose = {review["name"]: f" of {review['name']}" for review in reviews if len(reviews) > 1}
    figures = [
        (name.capitalize() + whose.get(review["name"], ""), review[name], ".1%")
        for name in ("recall", "precision")
        for review in reviews
    ]
    figures.insert(len(reviews), ("Difference in recall", results["recall_difference"], "+.1%"))
    figures.append(("Relevant documents in all", results["relevant"], ",.0f"))
    return ["", "Estimate", "95% interval", "Narrow interval"], [
        [name, percent(e["value"], form), span(e["interval"], form), span(e["narrow"], form)]
        for name, e, form in figures
        if e
    ]


def remarks(validation: Data) -> list[str]:
    results, said = validation["results"], []
    if results is None:
        said.append(
            f"Unfinished: {validation['answered']:,} of {validation['sample']:,} answered. "
            "Results appear when all are."
        )
    else:
        said += filter(None, [_comparison(results), _elusion(validation)])
        if unsure := sum(stratum["unsure"] for stratum in results["strata"]):
            said.append(
                f"{counted(unsure, 'document')} could not be judged: left out of the estimates, "
                "while the intervals allow for either answer."
            )
        for review in results["reviews"]:
            if missed := review["missed_ids"]:
                said.append(
                    f"The sample holds {counted(len(missed), 'relevant document')} that "
                    f"{review['name']} did not label so: id {first_few(missed, 10)}."
                )
    if both := validation["validators_who_reviewed"]:
        said.append(f"Not independent: {', '.join(both)} also labelled in the review.")
    if validation["criteria_changed"]:
        said.append("The criteria have been edited since this sample was drawn.")
    return said


def _comparison(results: Data) -> str:
    if not results["recall_difference"]:
        return ""
    low, high = results["recall_difference"]["interval"]
    if low <= 0 <= high:
        return "The sample does not show that either review has the higher recall."
    first, second = results["reviews"]
    return f"The higher recall is that of {(second if high < 0 else first)['name']}."


def elusion_premise(validation: Data) -> str:
    undecided = any(Code.UNSETTLED.words in s["codes"] for s in validation["results"]["strata"])
    return "every label is right" + (" and no maybe is relevant" if undecided else "")


def _elusion(validation: Data) -> str:
    elusion = validation["results"]["elusion"]
    if not elusion:
        return ""
    found = (
        f"An estimated {elusion['rate']:.2%} of the unread outside the result are relevant: about "
        f"{counted(round(elusion['eluded']), 'document')} and at most {elusion['most_eluded']:,}. "
        f"If {elusion_premise(validation)}, recall is {percent(elusion['recall'])} and at "
        f"least {percent(elusion['least_recall'])}, at 95% confidence."
    )
    if validation["test"] == "confusion":
        return f"Elusion: {found}"
    return (
        f"{found} Relevant documents that were rejected, or left as maybe, are not counted, so "
        "this tends to flatter. The confusion test counts them."
    )
