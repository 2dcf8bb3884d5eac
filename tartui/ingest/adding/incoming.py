"""A file while it is being stored."""

from dataclasses import dataclass, field

from tartui.ingest.adding.options import SavedOptions
from tartui.ingest.adding.planning import FilePlan
from tartui.ingest.contents import FileContents
from tartui.ingest.counts import Counts
from tartui.model.source import Source


@dataclass
class IncomingFile:
    plan: FilePlan
    contents: FileContents
    source: Source  # as it was before
    saved: SavedOptions  # the source's, to be saved again at the end
    counts: Counts
    first_new_row: int = 0
    last_stamp: str = ""  # the time of the labels of the files before it, which its own must follow
    rows: list[int] = field(default_factory=list)  # of its documents, old and new
    renamed: dict[str, str] = field(
        default_factory=dict
    )  # ids, so that attachments find their mail
    databases: set[str] = field(default_factory=set)  # that its records name; "" for none
    holds_natives: bool = False  # so a part that it skips is a file, and no mere line
