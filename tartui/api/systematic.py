"""The searches, full texts and studies of a systematic review."""

from collections.abc import Iterable, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from tartui.api.paths import AnyPath
from tartui.model.read_options import ReadOptions
from tartui.workspace.systematic.attaching import FullTexts
from tartui.workspace.systematic.overview import Overview
from tartui.workspace.systematic.searches import Searches, change_known
from tartui.workspace.systematic.studies import Studies
from tartui.workspace.workspace import Workspace, named_round


def searches(
    project: AnyPath,
    known: int | AnyPath | Iterable[int | AnyPath] = (),
    forget: int | AnyPath | Iterable[int | AnyPath] = (),
    round: int | None = None,
    topic: str = "default",
) -> dict[str, Any]:
    """What `tartui searches --json` prints, after the list of `known` papers has been changed."""
    adding, forgetting = (
        [str(paper) for paper in ([given] if isinstance(given, int | str | PathLike) else given)]
        for given in (known, forget)
    )
    with Workspace.open(project) as workspace:
        review = workspace.open_labels(topic, round=round)
        change_known(review, adding, forgetting)
        return Searches(review, round).describe()


def attach(
    project: AnyPath,
    *pdfs: AnyPath,
    to: str | None = None,
    detach: str | Iterable[str] = (),
    missing: AnyPath | None = None,
    password: str | None = None,
    topic: str = "default",
    reviewer: str = "",
    jobs: int | None = None,
    ocr: bool = True,
    ocr_language: str | None = None,
) -> dict[str, Any]:
    """What `tartui attach --json` prints."""
    paths, ids = [Path(pdf) for pdf in pdfs], [detach] if isinstance(detach, str) else detach
    reading = ReadOptions(password=password, ocr=ocr, ocr_language=ocr_language)
    with Workspace.open(project) as workspace:
        texts = FullTexts(workspace, topic, reviewer, reading, jobs=jobs)
        return texts.attach(paths, to, ids, Path(missing) if missing else None)


def studies(
    project: AnyPath,
    link: Sequence[str] = (),
    unlink: str | Sequence[str] = (),
    topic: str = "default",
) -> dict[str, Any]:
    """What `tartui studies --json` prints, after linking and unlinking the reports of these ids."""
    with Workspace.open(project) as workspace:
        linking = Studies(workspace.open_labels(topic))
        linking.change_by_id(*([ids] if isinstance(ids, str) else ids for ids in (link, unlink)))
        return linking.describe()


def overview(
    project: AnyPath, topic: str = "default", reviewer: str | None = None
) -> dict[str, Any]:
    """The `overview` of `tartui status --json`: the stages, and the next step."""
    with Workspace.open(project) as workspace:
        review = workspace.open_labels(topic, reviewer, round=named_round(None))
        return Overview(review, reuse=True).describe()
