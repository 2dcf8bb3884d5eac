"""`tartui status`."""

from dataclasses import asdict

from tartui.cli import options, stopping_options
from tartui.cli.opening import labels_of, open_project
from tartui.cli.terminal import console, print_json, progress_bar


def status(
    project: options.ProjectArgument,
    topic: options.Topic = "default",
    reviewer: options.OneReviewer = None,
    recall: stopping_options.Recall = None,
    json: options.Json = False,
) -> None:
    """Show how far a review has come, and whether it can stop."""
    from tartui.output.progress_text import gain_lines, rule_line, stop_paragraphs
    from tartui.store.topics import topic_names
    from tartui.text import counted, one_line
    from tartui.validate.agreement import agreements, conflicts

    with open_project(project) as opened, progress_bar("Counting"):
        review = labels_of(opened, topic, reviewer)
        progress, topics = review.progress(recall), topic_names(opened.database)
        pairs, in_conflict = agreements(review.ledger), len(conflicts(review.ledger))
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
    out.print(
        f"Read {progress.read:,} of {progress.documents:,}: {progress.relevant:,} relevant, "
        f"{progress.irrelevant:,} not relevant, {progress.maybe:,} maybe"
    )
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
