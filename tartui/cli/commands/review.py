"""`tartui review`."""

from dataclasses import replace
from typing import Annotated, Any

from typer import Argument, Option

from tartui.cli import options
from tartui.cli.screen import open_screen, seat_for
from tartui.cli.terminal import progress_bar
from tartui.model.plan import votes_named
from tartui.model.read_options import ReadOptions
from tartui.model.stage import stage_named


@options.reads_files
def review(
    reading: ReadOptions,
    sources: Annotated[
        list[str], Argument(metavar="SOURCE", help="A project, or files, folders and URLs to read.")
    ],
    query: options.Keywords = None,
    criteria: Annotated[
        str | None, Option(metavar="TEXT", help="What makes a document relevant.")
    ] = None,
    ranker: Annotated[
        str | None, Option(help="NAME or NAME:PARAMETER=VALUE,...; see `tartui rankers`.")
    ] = None,
    parameters: options.Parameters = None,
    score_column: options.ScoreColumn = None,
    batch: options.Batch = None,
    growth: options.GrowthOption = None,
    selection: options.SelectionOption = None,
    balance: options.BalanceOption = None,
    recall: options.Recall = None,
    recall_of: options.RecallOf = None,
    rule: options.Rule = None,
    protocol: options.Protocol = None,
    stage: options.StageOption = "screening",
    votes: Annotated[
        str | None,
        Option(metavar="N|off", help="How many people must judge each record."),
    ] = None,
    pilot: Annotated[
        int | None,
        Option(min=0, metavar="N", help="Everybody first judges the same N random records."),
    ] = None,
    round: options.Round = None,
    reasons: Annotated[
        list[str] | None,
        Option("--reason", metavar="TEXT", help="A reason to exclude. Repeat it to set the list."),
    ] = None,
    pico: Annotated[
        bool, Option("--pico-reasons", help="Add the standard PICO reasons to the list.")
    ] = False,
    correction: Annotated[
        tuple[str, str] | None,
        Option("--correct-reason", metavar="OLD NEW", help="Reword a reason, also on its records."),
    ] = None,
    words_for: Annotated[
        list[str] | None,
        Option(metavar="WORDS", help="Words to highlight as signs of relevance, with commas."),
    ] = None,
    words_against: Annotated[
        list[str] | None, Option(metavar="WORDS", help="Words to highlight as signs against it.")
    ] = None,
    tag_keys: Annotated[
        list[str] | None,
        Option(metavar="TAGS", help="Up to nine tags that get a key each, with commas."),
    ] = None,
    topic: options.AskedTopic = None,
    reviewer: options.AskedReviewer = None,
    project: options.ProjectOption = None,
    no_ocr: options.NoOcr = False,
    ocr_language: options.OcrLanguage = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
) -> None:
    """Label documents, most promising first, until you can stop."""
    from tartui.cli.importing import project_for
    from tartui.review.steering.wording import UNUSED
    from tartui.review.systematic.reasons import PICO_REASONS, correct_reason
    from tartui.workspace.investigation.tagging import set_tag_keys
    from tartui.workspace.systematic.screening_aids import set_aids
    from tartui.workspace.workspace import Workspace, check_strategy

    given = {
        "ranker": ranker or None,
        "batch": batch,
        "growth": growth,
        "selection": selection,
        "balance": balance,
        "recall": recall,
        "recall_of": recall_of,
        "rule": rule,
        "protocol": protocol,
    }
    changes: dict[str, Any] = {name: value for name, value in given.items() if value is not None}
    check_strategy(parameters or (), **changes)
    if votes is not None:
        votes_named(votes)  # before any file is read
    changes |= {"stage": stage_named(stage), "votes": votes, "pilot": pilot, "round": round}
    changes["score_column"] = score_column
    reading = replace(reading, scheduler=scheduler, ocr=not no_ocr, ocr_language=ocr_language)
    reading = replace(reading, score_column=score_column)
    path, notices = project_for(sources, project, reading, topic or "default", jobs)
    reviewer, topic = seat_for(path, reviewer, topic)
    with Workspace.open(path) as workspace:
        changes["for_inbox"] = workspace.has_feeds
        with progress_bar("Opening"):
            workspace.open_review(topic, reviewer, criteria, query, parameters or (), **changes)
        if correction:
            correct_reason(workspace.review, *correction)
        if pico:
            plan = workspace.review.topic.plan
            reasons = [*(reasons or plan.reasons), *map(plan.wording, PICO_REASONS)]
        set_aids(workspace.review, reasons or None, words_for or None, words_against or None)
        notices += [UNUSED] if workspace.review.scores_unused else []
        if tag_keys:
            set_tag_keys(workspace.review, tag_keys)
        open_screen(workspace, notices, inbox=workspace.has_feeds)
