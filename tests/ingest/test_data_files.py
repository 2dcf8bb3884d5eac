"""Logs, calendars, contact cards, XML and JSON that lie among an investigation's files."""

from pathlib import Path

import pytest
from mails import write_mail

from tartui.ingest.discovery import find_files
from tartui.ingest.reading import read_files
from tartui.model.read_options import ReadOptions

FILES = {
    "door.log": ("2019-10-04 08:01 badge 77 entered\n", "badge 77 entered"),
    "order.xml": ("<order><by>M&#252;ller &amp; Co</by></order>", "Müller & Co"),
    "bot.json": (r'{"rules": {"x": "M\u00fcller\nprices \ud83d\ude00"}}', "Müller\nprices 😀"),
    "lunch.ics": (
        "BEGIN:VCALENDAR\r\nDESCRIPTION:Keep it confi\r\n dential\\nprices\\, too\r\nEND:VCALENDAR",
        "Keep it confidential\nprices, too",
    ),
    "ann.vcf": (
        "BEGIN:VCARD\nFN;CHARSET=UTF-8;ENCODING=QUOTED-PRINTABLE:Ann M=C3=\n=BCller\nEND:VCARD\n",
        "Ann Müller\nEND",
    ),
    "purge.sql": ("DELETE FROM quotes;\n", "DELETE FROM quotes"),
}


def read(path, **options):
    read_files(files := find_files([Path(path)]), ReadOptions(**options))
    return {
        file.path.name: list(file.contents.documents) if file.contents else file.describe()
        for file in files
    }


@pytest.fixture(autouse=True)
def folder():
    Path("mail").mkdir()
    for name, (content, _) in FILES.items():
        Path("mail", name).write_bytes(content.encode())
    Path("mail", "tool.exe").write_bytes(bytes(range(256)) * 4)


def test_among_mail_any_text_is_a_document_and_reads_as_it_does_when_attached():
    write_mail("a", "Here", attached=[(name, text.encode()) for name, (text, _) in FILES.items()])
    found = read("mail")
    attached = {document.title: document.text for document in found["a.eml"]}
    for name, (_, words) in FILES.items():
        [document] = found[name]
        assert words in document.text
        assert (document.title, document.text) == (name, attached[name])
    assert "not of a kind" in found["tool.exe"]


def test_among_other_documents_only_the_usual_kinds_are():
    Path("mail", "memo.txt").write_text("A memo")
    unread = {name for name, result in read("mail").items() if isinstance(result, str)}
    assert unread == {"purge.sql", "tool.exe"}


@pytest.mark.parametrize(
    ("export", "content"),
    [("a.ris", "TY  - JOUR\nTI  - Naps\nER  - \n"), ("a.csv", "title\nNaps\n")],
)
def test_among_exports_none_is(export, content):
    Path("mail", export).write_text(content)
    assert [name for name, result in read("mail").items() if isinstance(result, list)] == [export]


def test_a_named_file_of_unknown_records_is_one_document_only_if_asked():
    assert len(read("mail/door.log")["door.log"]) == 1
    for name in ("order.xml", "bot.json"):
        assert isinstance(read(f"mail/{name}")[name], str)
        assert "Müller" in read(f"mail/{name}", tables="documents")[name][0].text


def test_a_chat_in_json_stays_a_record_for_each_message():
    write_mail("a", "Here")
    Path("mail", "chat.json").write_text('[{"text": "Raise it"}, {"text": "Agreed"}]')
    assert [document.text for document in read("mail")["chat.json"]] == ["Raise it", "Agreed"]
