"""What a validation found, as the data of `tartui validate --json`."""

from collections import Counter
from dataclasses import asdict
from itertools import compress
from typing import Any

from tartui.model.document import Decision
from tartui.store.topics import reviewer_names
from tartui.validate import estimates
from tartui.validate.design import Method
from tartui.validate.estimates import Count
from tartui.validate.strata import PRODUCED
from tartui.validate.validation import Validation


def describe(validation: Validation) -> dict[str, Any]:
    """`results` stays None to the end: it would unblind the validator, and invite an early stop."""
    sample, project, left = validation.sample, validation.project, len(validation.waiting)
    validators = sorted({entry.reviewer for entry in validation.answers.values()})
    reviewers = reviewer_names(project.database, validation.topic.id)
    return {
        "test": validation.method.value,
        "topic": validation.topic.name,
        "reviews": sample.design["reviews"],
        "drawn": sample.time,
        "seed": sample.design["seed"],
        "documents": sum(stratum.size for stratum in validation.strata),
        "sample": validation.total,
        "answered": validation.total - left,
        "complete": not left,
        "outdated": validation.outdated(),
        "criteria_changed": sample.design.get("criteria") not in (None, validation.topic.criteria),
        "validators": validators,
        "validators_who_reviewed": [name for name in validators if name in reviewers],
        "results": None if left else _results(validation),
    }


def _results(validation: Validation) -> dict[str, Any]:
    strata, members, answers = validation.strata, validation.sample.members, validation.answers
    given = Counter((stratum, answers[row].decision) for row, stratum in members)
    counts = [
        Count(s.size, s.sampled, given[n, Decision.RELEVANT], given[n, Decision.MAYBE])
        for n, s in enumerate(strata)
    ]
    names = validation.sample.design["reviews"]
    produced = [[s.codes[n] in PRODUCED for s in strata] for n in range(len(names))]
    confusion = validation.method is Method.CONFUSION
    relevant = sorted((r, s) for r, s in members if answers[r].decision is Decision.RELEVANT)
    reviews: list[dict[str, Any]] = [
        {
            "name": name,
            "produced": sum(s.size for s in compress(strata, flags)),
            "recall": asdict(estimates.recall(counts, flags)) if confusion else None,
            "precision": asdict(estimates.precision(counts, flags)) if confusion else None,
            "missed_ids": [validation.project.document(r).id for r, s in relevant if not flags[s]],
        }
        for name, flags in zip(names, produced, strict=True)
    ]
    results: dict[str, Any] = {
        "strata": [
            {"codes": [code.words for code in stratum.codes], **asdict(count)}
            for stratum, count in zip(strata, counts, strict=True)
        ],
        "reviews": reviews,
        "relevant": asdict(estimates.relevant_in(counts)) if confusion else None,
        "recall_difference": None,
        "elusion": None,
    }
    if len(reviews) == 2:
        results["recall_difference"] = asdict(estimates.recall_difference(counts, *produced))
    elif unseen := [count for count, s in zip(counts, strata, strict=True) if s.unseen]:
        results["elusion"] = asdict(estimates.elusion(reviews[0]["produced"], unseen))
    return results
