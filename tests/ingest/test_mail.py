import io
from email.message import EmailMessage
from pathlib import Path

import pytest
from conftest import SAMPLES
from pypdf import PdfWriter
from test_readers import WORD, pairs, read, zipped

from tartui.model.errors import TartuiError
from tartui.store.project import Project


def mail(subject="Lunch", text="At noon"):
    message = EmailMessage()
    message["From"], message["To"] = "Zoë <z@example.org>", "b@example.org"
    message["Subject"], message["Date"] = subject, "Mon, 01 Jan 2024 10:00:00 +0100"
    message.set_content(text)
    return message


def attach(message, name, content):
    message.add_attachment(content, "application", "octet-stream", filename=name)
    return message


def test_headers_and_bodies_are_decoded():
    (document,) = read("a.eml", bytes(mail("Café ☕", "Naïve"))).documents
    assert (document.title, document.text) == ("Café ☕", "Naïve")
    assert (document.authors, document.date) == ("Zoë <z@example.org>", "2024-01-01 10:00+01:00")
    assert document.fields["To"] == "b@example.org"
    raw = b"From: a\nSubject: Caf\xc3\xa9\nContent-Type: text/html; charset=iso-8859-1\n\n"
    assert pairs(read("1.", raw + b"<style>p{}</style><p>It\x92s</p>")) == [("Café", "It’s")]


def test_a_stub_of_plain_text_gives_way_to_the_html():
    message = mail(text="See HTML")
    message.add_alternative("<p>The whole of the message, at some length</p>", subtype="html")
    assert pairs(read("a.eml", bytes(message)))[0][1] == "The whole of the message, at some length"


@pytest.mark.parametrize(
    ("html", "text"), [("Sell the barn", "See below\n\nSell the barn"), ("See below!", "See below")]
)
def test_the_html_is_kept_if_it_says_something_else(html, text):
    message = mail(text="See below")
    message.add_alternative(f"<p>{html}</p>", subtype="html")
    assert pairs(read("a.eml", bytes(message)))[0][1] == text


def test_attachments_are_documents_linked_to_their_mail():
    message = mail()
    message.add_attachment(attach(mail("Inner"), "memo.docx", zipped({"word/document.xml": WORD})))
    attach(message, "all.zip", zipped({"t.csv": "a,b\n1,2", "more.zip": zipped({"x.txt": "x"})}))
    attach(message, "scan.jpg", b"\xff\xd8\xff\xe0\x00\x10JFIF\x00" + bytes(200))
    attach(message, "c.pdf", (SAMPLES / "catalogs" / "sample_valley_college.pdf").read_bytes())
    message.add_attachment(b"x", "image", "png", filename="logo.png", disposition="inline")
    reading = read("a.eml", bytes(message))
    assert [(d.id, d.parent, d.title, d.unreadable) for d in reading.documents] == [
        ("a.eml", "", "Lunch", False),
        ("a.eml/1", "a.eml", "Inner", False),
        ("a.eml/1/1", "a.eml/1", "memo.docx", False),
        ("a.eml/2", "a.eml", "all.zip/t.csv", False),
        ("a.eml/3", "a.eml", "all.zip/more.zip/x.txt", False),
        ("a.eml/4", "a.eml", "scan.jpg", True),
        ("a.eml/5", "a.eml", "c.pdf", False),
    ]
    assert "general education" in reading.documents[-1].text.lower()
    assert "logo.png" in reading.documents[0].fields["Attachments"]
    assert "1 attachment kept without text" in reading.remarks()[0]


def test_mail_inside_mail_has_a_limit():
    content = b"Subject: x\nContent-Type: message/rfc822\n\n"
    for depth in (22, 5000):
        with pytest.raises(TartuiError, match="nested"):
            read("a.eml", content * depth + b"Subject: y\n\ntext")


@pytest.mark.parametrize("line_end", [b"\n", b"\r\n", b"\r"])
def test_a_mailbox_is_cut_between_its_messages_only(line_end):
    separator = b"From z@example.org Mon Jan  1 10:00:00 2024\n"
    messages = [
        bytes(mail("A", "Hi\n\nFrom here on\n>From there")),
        b"\n no mail",
        bytes(mail("B")),
    ]
    content = b"".join(separator + message + b"\n" for message in messages)
    reading = read("a.mbox", content.replace(b"\n", line_end))
    assert pairs(reading) == [("A", "Hi\n\nFrom here on\nFrom there"), ("B", "At noon")]
    assert [line for line, _ in reading.skips] == [15]


def test_attachments_keep_their_mail_when_file_names_clash(tartui):
    for folder in ("in/a", "in/b"):
        Path(folder).mkdir(parents=True)
        Path(folder, "1").write_bytes(bytes(attach(mail(folder), "n.txt", folder.encode())))
    account = tartui("add", "p", "in", "--json").json
    assert [(file["read"], file["attachments"]) for file in account["files"]] == [(1, 1)] * 2
    with Project(Path("p.tartui")) as project:
        titles = {document.id: document.title for document in project.documents()}
        links = {d.text: titles[d.parent] for d in project.documents() if d.title == "n.txt"}
    assert links == {"in/a": "in/a", "in/b": "in/b"}


def test_a_locked_attachment_is_unlocked_in_place(tartui):
    writer = PdfWriter(SAMPLES / "catalogs" / "sample_valley_college.pdf")
    writer.encrypt("sesame")
    writer.write(locked := io.BytesIO())
    Path("a.eml").write_bytes(bytes(attach(mail(), "c.pdf", locked.getvalue())))
    for password, unreadable in [([], True), (["--password", "sesame"], False)]:
        tartui("add", "p", "a.eml", *password)
        with Project(Path("p.tartui")) as project:
            found = [(document.id, document.unreadable) for document in project.documents()]
        assert found == [("a.eml", False), ("a.eml/1", unreadable)]
    for again in ([], ["--encoding", "utf-8"]):
        outcome = tartui("add", "p", "a.eml", *again)
        assert "locked" not in outcome.out + outcome.err
