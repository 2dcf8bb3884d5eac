"""Relevant examples, such as old newsletters, from which a ranker can start."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from tartui.features.words import words_in
from tartui.ingest.adding.importer import store_read_files
from tartui.ingest.discovery import find_files
from tartui.ingest.file_result import FileResult
from tartui.ingest.reading import read_files
from tartui.ingest.text.encodings import decode
from tartui.ingest.text.markup import html_text, plain_text
from tartui.model.document import Decision, Document, Kind
from tartui.model.errors import TartuiError
from tartui.model.read_options import ReadOptions
from tartui.model.text import clean, one_line
from tartui.store.project import Project
from tartui.store.project_path import project_path

_NEWSLETTERS = (".md", ".txt", ".html", ".htm", ".eml", ".mbox", ".docx", ".pdf")
_SHORTEST_SUMMARY = 15  # words
_LONGEST_TITLE = 25  # words, for a line without a full stop
_LINKS = re.compile(r"\]\([^)\s]*\)|https?://\S+|[\[*#\\]|^[-=]{3,}$", re.MULTILINE)
_BYLINE = re.compile(r"\b(19|20)\d\d\b.*·|·.*\b(19|20)\d\d\b")
_SMALL_PRINT = re.compile(r"unsubscribe|all rights reserved|you (are )?receiv\w+ this", re.I)


def split_newsletter(text: str) -> list[tuple[str, str]]:
    """(title, summary) for each paragraph of some length; a short line before it is its title."""
    # A line that goes on in lower case, or is long and ends mid-sentence, was only wrapped.
    unwrapped = re.sub(r"(?<=\S)\n(?=[a-z])|(?<=[^\n]{60}[a-z,])\n(?=\S)(?!.*·)", " ", text)
    items, title = [], ""
    for line in filter(None, map(one_line, plain_text(_LINKS.sub("", unwrapped)).split("\n"))):
        if _SMALL_PRINT.search(line) or _BYLINE.search(line):
            continue
        if len(words_in(line)) < (_LONGEST_TITLE if line[-1].isalnum() else _SHORTEST_SUMMARY):
            title = line
        else:
            items.append((title, line))
            title = ""
    return items


def _examples(
    file: FileResult, documents: Sequence[Document], whole: bool, encoding: str | None
) -> list[Document]:
    if not whole and file.path.suffix.lower().startswith(".htm"):
        # The page reader looks for one article, and takes linked headlines for a menu.
        text = clean(html_text(decode(file.path, encoding)))
        documents = [replace(document, text=text) for document in documents]
    if not whole and file.path.suffix.lower() in _NEWSLETTERS:
        documents = [
            Document("", title, text, document.file, date=document.date)
            for document in documents
            for title, text in split_newsletter(document.text) or [(document.title, document.text)]
        ]
    return [
        replace(d, source=d.source or "example", kind=Kind.EXAMPLE)
        for d in documents
        if not d.unreadable
    ]


def add_examples(
    path: Path, inputs: Sequence[Path], options: ReadOptions, topic: str, whole: bool
) -> tuple[list[str], dict[str, Any]]:
    """Store them as relevant. A record that its file labels otherwise is left out.

    Returns a line on each file, and the totals.
    """
    files = find_files(inputs, with_own=True)
    read_files(files, options)
    if failed := [file.describe() for file in files if file.named and file.problem]:
        raise TartuiError("\n".join(failed))
    with Project(project_path(path), create=True) as project:
        for file in files:
            if contents := file.contents:
                labelled = zip(contents.documents, contents.labels, strict=True)
                wanted = [d for d, label in labelled if label in (None, Decision.RELEVANT)]
                if left_out := len(contents.labels) - len(wanted):
                    contents.notes.append(f"{left_out:,} left out: not labelled relevant")
                documents = _examples(file, wanted, whole, options.encoding)
                contents.documents, contents.annotations = documents, {}
                contents.labels = [Decision.RELEVANT] * len(documents)
                contents.unit, contents.label_column = "relevant example", ""
        store_read_files(project, files, topic)
    added = sum(file.counts.added for file in files if file.counts)
    return [file.describe() for file in files], {"project": str(project.path), "added": added}
