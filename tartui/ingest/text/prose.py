"""Plain text and Markdown, a document for each file."""

import re
from pathlib import Path

from tartui.ingest.contents import FileContents, single
from tartui.ingest.text.encodings import decode
from tartui.model.document import Document
from tartui.model.read_options import ReadOptions
from tartui.model.text import clean, one_line

_TITLE_LENGTH = 200
_FRONT_MATTER = re.compile(r"--- *\n(.{0,5000}?)\n(?:---|\.\.\.) *\n", re.DOTALL)


def read_prose(path: Path, options: ReadOptions) -> FileContents:
    text = clean(decode(path, options.encoding)).strip()
    about = {}
    if front := _FRONT_MATTER.match(text):
        pairs = re.findall(r"^(title|author|date): *(.+)", front[1], re.MULTILINE)
        about = {name: one_line(value).strip("\"'") for name, value in pairs}
    title = about.get("title") or first_line(text[front.end() if front else 0 :])
    document = Document(
        "", title, text, date=about.get("date", ""), authors=about.get("author", "")
    )
    return single(document, path, "text")


def first_line(text: str) -> str:
    """The first line with a word in it, without the marks of a Markdown heading."""
    line = re.search(r"^.*?[^\W_].*", text[:10_000], re.MULTILINE)
    return one_line(line[0]).strip("# ")[:_TITLE_LENGTH] if line else ""
