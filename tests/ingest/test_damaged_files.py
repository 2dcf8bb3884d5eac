"""Small files of every format, damaged at random. MUTATIONS=5000 makes a long run."""

import io
import json
import os
import random
import zipfile
from email.message import EmailMessage
from pathlib import Path

import pytest
import xlsxwriter
from conftest import SAMPLES
from test_readers import RECORDS, REFERENCES, RESULTS, WORD, database, zipped

from tartui.duplicates.keys import keys_of
from tartui.ingest.discovery import find_files
from tartui.ingest.reading import read_files
from tartui.ingest.records.label_list import read_label_list
from tartui.model.document import Document
from tartui.model.errors import TartuiError
from tartui.model.read_options import ReadOptions
from tartui.model.text import clean
from tartui.news.subscriptions import read_opml

ROUNDS = int(os.environ.get("MUTATIONS", 25))
PRIVATE = "The patient told us in confidence about her sleep"
PIECES = [
    *(bytes([byte]) for byte in b"\0\x1b\x81\xff\n\r\t \"',;<>&{}[]\\%@=:-$"),
    b"\xff\xfe", b"\xef\xbb\xbf", b"&#0;", b"&#xD800;", b"\\ud800", b"9" * 5000, b"[" * 2000,
    b"=?x?b?/?=", b"1e999", b"null",
]  # fmt: skip


def workbook():
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["title", "abstract", "year"])
        sheet.write_row(1, 0, ["A", PRIVATE, 2019])
    with zipfile.ZipFile(buffer) as archive:
        return {n: archive.read(n) for n in archive.namelist() if "theme" not in n}


def mail():
    message = EmailMessage()
    message["From"], message["Subject"] = "Zoë <z@example.org>", "Café"
    message["Date"] = "Mon, 1 Jan 2024 10:00:00 +0100"
    message.set_content(PRIVATE)
    message.add_alternative(f"<p>{PRIVATE}</p>", subtype="html")
    message.add_attachment(zipped({"a.txt": PRIVATE}), "application", "zip", filename="é.zip")
    for number, part in enumerate(p for p in message.walk() if p.is_multipart()):
        part.set_boundary(f"part{number}")
    return bytes(message)


FILES = {f"{kind}.txt": text.replace("One long", PRIVATE) for kind, text in REFERENCES.items()} | {
    "a.csv": f'id,title,abstract,label,notes\n1,A,"{PRIVATE},\n""too""",1,\n'
    '2,B,<p>b</p>,0,"RAYYAN-INCLUSION: {""A""=>""Included""} | USER-NOTES: {""A""=>[""x""]}"\n',
    "notes.ris": f"TY  - JOUR\nAB  - {PRIVATE}\nN1  - ASReview_relevant\nN1  - asreview_time: 1\n"
    'ER  - \nTY  - JOUR\nTI  - B\nN1  - tartui: {"id": "7", "rank": 1, "tags": ["x"]}\nER  - \n',
    "a.md": f"---\ntitle: A\n---\n# B\n{PRIVATE}",
    "a.html": f'<html><head><meta charset="utf-8"><title>A</title></head><p>{PRIVATE}</p></html>',
    "a.rss": '<rss version="2.0"><channel><item><title>A</title><link>http://example.org/a</link>'
    f"<pubDate>1 Jan 2024</pubDate><description>{PRIVATE}</description></item></channel></rss>",
    "a.pdf": (SAMPLES / "catalogs" / "sample_valley_college.pdf").read_bytes(),
    "a.eml": mail(),
    "a.mbox": (b"From z Mon Jan  1 10:00:00 2024\n" + mail() + b"\n") * 2,
    "a.xlsx": workbook(),
    "a.docx": {"word/document.xml": WORD.replace("two", PRIVATE)},
    "a.asreview": {
        "project.json": json.dumps({"version": "3.0"}),
        "results.db": database(RECORDS + RESULTS),
        "data/d.csv": f"title,abstract\nA,{PRIVATE}\nB,b\nC,c\n",
    },
}


def mutated(content, rng):
    """An archive is damaged as a whole, or in one of its members."""
    if isinstance(content, dict):
        name = rng.choice([None, *content])
        if name is None:
            return mutated(zipped(content), rng)
        return zipped(content | {name: mutated(content[name], rng)})
    data = bytearray(content.encode() if isinstance(content, str) else content)
    for _ in range(rng.randint(1, 3)):
        at, source = rng.randrange(len(data) + 1), rng.randrange(len(data) + 1)
        piece = rng.choice([rng.choice(PIECES), rng.randbytes(1), data[source : source + 30], b""])
        data[at : at + rng.choice([0, 1, len(piece), len(piece), 20, len(data)])] = piece
    return bytes(data)


def assert_plain(message):
    assert "told us in confidence" not in message
    assert message == clean(message)


@pytest.mark.parametrize("name", FILES)
def test_a_damaged_file_is_read_or_refused_without_quoting_it(name):
    rng = random.Random(name)
    for _ in range(ROUNDS // 5 if name == "a.pdf" else ROUNDS):  # each PDF starts a process
        Path(name).write_bytes(mutated(FILES[name], rng))
        read_files(files := find_files([Path(name)]), ReadOptions())
        assert_plain(files[0].problem)
        if reading := files[0].contents:
            assert len(reading.documents) == len(reading.labels) > 0
            keys_of(enumerate(reading.documents))
            for d in reading.documents:
                cells = [d.id, d.title, d.text, d.source, d.date, d.authors, *d.fields]
                shown = " ".join([*cells, *d.fields.values(), *d.details.values()])
                assert shown == clean(shown)
        else:
            assert files[0].problem


@pytest.mark.parametrize(
    ("content", "read"),
    [
        ('<opml><outline text="A"><outline xmlUrl="http://example.org/?a&b"/></outline></opml>',
         lambda path: read_opml(path)[0]),
        ("file,page,label\na.pdf,1,1\nb.pdf,2,0\n",
         lambda path: read_label_list(path, [Document("a.pdf#1", "", "", "a.pdf")], print)),
    ],
    ids=["OPML", "labels"],
)  # fmt: skip
def test_a_damaged_list_is_read_or_refused(content, read):
    rng, path = random.Random(0), Path("list")
    for _ in range(4 * ROUNDS):
        path.write_bytes(mutated(content, rng))
        try:
            assert len(read(path)) <= 3
        except TartuiError as error:
            assert_plain(str(error))
