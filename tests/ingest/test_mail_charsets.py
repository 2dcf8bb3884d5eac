import base64
from email.header import Header

import pytest
from hypothesis import given
from hypothesis import strategies as st
from test_mail import attach, mail
from test_readers import pairs, read

from tartui.ingest.mail.parts import parse_mail
from tartui.ingest.text.charsets import header_text


@pytest.mark.parametrize(
    ("label", "codec", "text"),
    [
        ("windows-874", "cp874", "ประชุม…"),
        ("TIS-620", "cp874", "ประชุม…"),
        ("iso-8859-8-i", "iso8859-8", "פגישה"),
        ("gb2312", "gbk", "王玥"),
        ("x-gbk", "gbk", "王玥"),
        ("ks_c_5601-1987", "cp949", "햏 회의"),
        ("x-sjis", "cp932", "議題①"),
        ("latin1", "cp1252", "“café”"),
        ("x-mac-roman", "mac-roman", "café"),
        ("unknown-8bit", "utf-8", "Größe"),
        ("zip", "utf-8", "Größe"),
    ],
)
def test_character_sets_as_mail_programs_name_them(label, codec, text):
    content = text.encode(codec)
    word = f"=?{label}?B?{base64.b64encode(content).decode()}?="
    head = f"From: a\nSubject: {word}\nContent-Type: text/plain; charset={label}\n\n"
    assert pairs(read("a.eml", head.encode() + content)) == [(text, text)]


@given(st.text(st.characters(codec="utf-8", categories=["L", "N", "P"])))
def test_encoded_words_give_their_text_back(text):
    assert header_text(Header(text, "utf-8").encode()) == text


def test_a_character_may_be_split_over_two_encoded_words():
    assert header_text("Re: =?utf-8?q?caf=C3?= =?UTF-8?Q?=A9_now?= ok") == "Re: café now ok"


@pytest.mark.parametrize(
    "parameter",
    [
        "filename*0*=utf-8''%C3%9C; filename*1*=bel.txt",
        "filename*=iso-8859-1'de'%DCbel.txt",
        'filename="=?utf-8?q?=C3=9Cbel.txt?="',
        'filename="Übel.txt"',
    ],
)
def test_the_names_of_attachments(parameter):
    content = f"From: a\nContent-Disposition: attachment; {parameter}\n\nwords"
    assert pairs(read("a.eml", content.encode()))[1] == ("Übel.txt", "words")


@pytest.mark.parametrize(
    ("delsp", "body", "text"),
    [
        ("yes", "pri \r\nvate  \r\nmatter", "private matter"),
        ("no", "a private \nmatter\n From here", "a private matter\nFrom here"),
        ("yes", "> quo \n> ted \nmine\n-- \nAnn", "> quoted\nmine\n-- \nAnn"),
    ],
)
def test_flowed_lines_are_joined(delsp, body, text):
    content = f"From: a\nContent-Type: text/plain; format=Flowed; delsp={delsp}\n\n{body}"
    assert read("a.eml", content.encode()).documents[0].text == text


def test_a_sentence_with_a_time_and_a_year_starts_no_message():
    body = "Hello\n\nFrom 09:15 on 2 May 2031 we are closed.\nRegards"
    box = f"From a Mon Jan  1 10:00:00 2024\nFrom: a\nSubject: s\n\n{body}\n"
    assert pairs(read("a.mbox", box.encode())) == [("s", body)]


def test_every_recipient_is_kept():
    (document,) = read("a.eml", b"From: a\nTo: b\nTo: c\nCc: d\nBcc: e\n\nHi").documents
    assert [document.fields[name] for name in ("To", "Cc", "Bcc")] == ["b, c", "d", "e"]


def test_the_digest_of_attachments_goes_by_names_and_contents():
    def digest(name, content):
        message = mail()
        message.add_attachment(attach(mail("Inner"), name, content))
        return read("a.eml", bytes(message)).documents[0].details["attachments_digest"]

    scan = bytes(range(32))
    assert digest("a.jpg", scan) == digest("a.jpg", scan)
    assert len({digest("a.jpg", scan), digest("b.jpg", scan), digest("a.jpg", scan * 2)}) == 3


def test_a_soft_line_break_in_a_mail_whose_lines_end_as_on_an_old_mac():
    content = b"Subject: A\rContent-Transfer-Encoding: quoted-printable\r\rR=\rival follows\r"
    assert parse_mail(content, bytes).text == "Rival follows"
