"""Relevant examples, such as old newsletters, from which a ranker can start."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from tartui.documents import Decision, Document, Origin
from tartui.errors import TartuiError
from tartui.features.words import words_in
from tartui.ingest.files import ALREADY_ADDED, FileResult, assign_ids, find_files, read_files
from tartui.ingest.markup import plain_text
from tartui.ingest.reading import ReadOptions
from tartui.store.ledger import Entry, append_entries
from tartui.store.project import Input, Project
from tartui.store.topics import DEFAULT, load_topic
from tartui.text import clean, one_line

EXAMPLE = "example"  # the format of a document that is no news, and only shows what is relevant
_NEWSLETTERS = (".md", ".txt", ".html", ".htm", ".eml", ".mbox", ".docx", ".pdf")
_SHORTEST_SUMMARY = 15  # words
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
        if len(words_in(line)) < _SHORTEST_SUMMARY + 10 * line[-1].isalnum():
            title = line
        else:
            items.append((title, line))
            title = ""
    return items


def _examples(file: FileResult, documents: Sequence[Document], whole: bool) -> list[Document]:
    if not whole and file.path.suffix.lower() in _NEWSLETTERS:
        documents = [
            Document("", title, text, document.file, date=document.date)
            for document in documents
            for title, text in split_newsletter(document.text) or [(document.title, document.text)]
        ]
    return [
        replace(d, source=d.source or "example", details=d.details | {"format": EXAMPLE})
        for d in documents
        if not d.unreadable
    ]


def add_examples(
    path: Path,
    inputs: Sequence[Path],
    options: ReadOptions | None = None,
    topic: str = DEFAULT,
    whole: bool = False,
) -> list[FileResult]:
    """Store them as relevant. A record that its file labels otherwise is left out."""
    files = find_files(inputs)
    read_files(files, options or ReadOptions())
    if failed := [file.describe() for file in files if file.named and file.problem]:
        raise TartuiError("\n".join(failed))
    with Project(path, create=True) as project, project.database.writing():
        topic_id = load_topic(project.database, topic, create=True).id
        digests, taken = {origin.digest for origin in project.inputs().values()}, set(project.ids())
        for file in files:
            digest = f"examples for {topic_id} {file.digest}"
            if file.reading and digest in digests:
                file.reading, file.skipped = None, ALREADY_ADDED
            if not (reading := file.reading):
                continue
            labelled = zip(reading.documents, reading.labels, strict=True)
            wanted = [d for d, label in labelled if label in (None, Decision.RELEVANT)]
            if left_out := len(reading.documents) - len(wanted):
                reading.notes.append(
                    f"{left_out:,} left out, as the file does not call them relevant"
                )
            documents = _examples(file, wanted, whole)
            assign_ids(documents, taken)
            place = clean(str(file.path.resolve()))
            origin = Input(
                one_line(file.path.name), place, digest, reading.columns, reading.text_column
            )
            rows = project.add(origin, documents)
            entries = (Entry(row, DEFAULT, Decision.RELEVANT, Origin.IMPORTED) for row in rows)
            append_entries(project.database, topic_id, entries)
            file.added, reading.documents, reading.unit = len(rows), documents, "relevant example"
            digests.add(digest)
    return files
