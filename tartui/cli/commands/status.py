"""`tartui status`."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import TYPE_CHECKING

from tartui.cli import options, stopping_options
from tartui.cli.opening import labels_of, open_project
from tartui.cli.terminal import console, print_json, progress_bar
from tartui.model.text import counted, one_line

if TYPE_CHECKING:
    from tartui.report.screening import Screening


def status(
    project: options.ProjectArgument,
    topic: options.Topic = "default",
    reviewer: options.OneReviewer = None,
    recall: stopping_options.Recall = None,
    json: options.Json = False,
) -> None:
    """Show how far a review has come, and whether it can stop."""
    from tartui.output.progress_text import gain_lines, rule_line, stop_paragraphs
    from tartui.report.screening import by_count, measure_screening
    from tartui.store.topics import topic_names
    from tartui.team.agreement import agreements, conflicts

    with open_project(project) as opened, progress_bar("Counting"):
        review = labels_of(opened, topic, reviewer)
        progress, topics = review.progress(recall), topic_names(opened.database)
        rows = review.tally.in_scope.nonzero()[0].tolist()
        screening, pairs = measure_screening(review.ledger, rows), agreements(review.ledger)
        in_conflict = len(set(conflicts(review.ledger)).intersection(rows))
        withdrawn = len(opened.withdrawn(review.size))
    # In one person's view, the others' votes are known only in part.
    people = {} if review.blind else by_count(screening.by_reviewer)
    if json:
        counts = ("documents", "read", "unread", "relevant", "irrelevant", "maybe")
        more_counts = ("unreadable", "machine_relevant", "machine_irrelevant")
        rule_fields = ("met", "value", "threshold", "meaning", "missing", "more")
        print_json(
            {
                "project": str(opened.path),
                "topic": review.topic.name,
                "topics": topics,
                "ranker": review.strategy.ranker,
                "criteria": review.topic.criteria,
                "keywords": review.topic.keywords,
                "recall_concerns_only": progress.scope or None,
                **{name: getattr(progress, name) for name in (*counts, *more_counts)},
                "unfinished_imports": list(progress.unfinished),
                "withdrawn": withdrawn,
                "imported": len(screening.imported),
                "screened_by": None if review.blind else people,
                "screened_twice": None if review.blind else screening.several_votes,
                "conflicts": in_conflict,
                "agreement": [asdict(pair) for pair in pairs],
                "can_stop": progress.can_stop,
                "verdict": progress.verdict,
                "advice": progress.advice,
                "recall_target": progress.recall,
                "rule": progress.rule,
                "protocol": review.strategy.protocol,
                "phase": progress.phase or None,
                "unfound": progress.unfound and asdict(progress.unfound),
                "reading_needed": progress.needed,
                "knee": progress.knee or None,
                "stopping": {
                    rule: {name: getattr(indicator, name) for name in rule_fields}
                    for rule, indicator in progress.indicators.items()
                },
                "found_at": progress.hits.tolist(),
                "batches": [{"found": found, "read": read} for found, read in progress.batches],
            }
        )
        return
    out = console()
    others = f" (of {', '.join(topics)})" if len(topics) > 1 else ""
    name = one_line(opened.path.name)
    out.print(f"{name}   topic: {review.topic.name}{others}   ranker: {review.strategy.ranker}")
    within = " within the limit" if progress.scope else ""
    out.print(
        f"Read {progress.read:,} of {progress.documents:,}{within}: {progress.relevant:,} "
        f"relevant, {progress.irrelevant:,} not relevant, {progress.maybe:,} maybe"
    )
    for line in _whose_labels(screening, people, review.blind):
        out.print(line)
    if withdrawn:
        out.print(f"Left out: {counted(withdrawn, 'document')} of withdrawn sources")
    for pair in pairs:
        out.print(pair.describe())
    if in_conflict:
        out.print(f"The maybes include {counted(in_conflict, 'conflict')}: press C in the review")
    if progress.machine_relevant or progress.machine_irrelevant:
        out.print(
            f"Unread, classified by the model: {progress.machine_relevant:,} relevant, "
            f"{progress.machine_irrelevant:,} not relevant"
        )
    out.print()
    if progress.read:
        out.print(*gain_lines(progress, min(out.width, 72), 10), "", sep="\n")
    rules = (each for rule, each in progress.indicators.items() if rule != "knee")
    out.print(
        *stop_paragraphs(progress), "", *(rule_line(each, out.width) for each in rules), sep="\n"
    )


def _whose_labels(screening: "Screening", people: dict[str, int], blind: bool) -> Iterator[str]:
    if imported := len(screening.imported):
        yield f"Of these, {counted(imported, 'has', 'have')} only an imported label"
    if blind and (settled := screening.settled):
        yield f"These counts follow the team's {counted(settled, 'settlement')}"
    if len(people) > 1:
        shares = ", ".join(f"{name} {count:,}" for name, count in people.items())
        yield f"Screened by {shares}; {screening.several_votes:,} by more than one"
