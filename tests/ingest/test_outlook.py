from datetime import datetime
from email.message import EmailMessage
from pathlib import Path

import compressed_rtf
import pytest
from conftest import read_jsonl
from outlook_files import compound, item, winmail
from test_natives import custody_of, mail
from test_readers import read, zipped

from tartui.ingest.containers.natives import native_file, native_files
from tartui.ingest.guard.pool import ReaderLost, guarded
from tartui.model.errors import TartuiError

SUBJECT, BODY, RTF, CODE_PAGE, INTERNET_CODE_PAGE = 0x37, 0x1000, 0x1009, 0x3FFD, 0x3FDE
SENT = {
    SUBJECT: "Prices für März",
    BODY: "We keep the price of coffee low until the harvest is in.\r\nTell nobody.",
    0x0C1A: "Lee, Ann",
    0x0C1F: "/O=FIRM/CN=ANN",
    0x5D01: "ann@example.org",
    0x0039: datetime(2024, 3, 4, 9, 30, 15),
    0x1035: "<2@example.org>",
    0x1042: "<1@example.org>",
}
PEOPLE = [(1, "Ray", "ray@example.org"), (2, "Zoë", "zoe@example.org"), (3, "", "bo@example.org")]
PRICES = [("prices.txt", b"coffee 12\r\ncocoa 9\r\n")]


def test_a_msg_has_the_fields_and_the_family_of_a_mail():
    inner = item({SUBJECT: "Earlier", BODY: "First word"}, attachments=PRICES, is_attached=True)
    outer, attached, prices = read("a.msg", compound(item(SENT, PEOPLE, [("E", inner)]))).documents
    assert (outer.title, outer.date) == ("Prices für März", "2024-03-04 09:30+00:00")
    assert outer.fields == {
        "From": '"Lee, Ann" <ann@example.org>',
        "To": "Ray <ray@example.org>",
        "Cc": "Zoë <zoe@example.org>",
        "Bcc": "bo@example.org",
        "Date": "Mon, 04 Mar 2024 09:30:15 +0000",
        "Message-ID": "<2@example.org>",
        "In-Reply-To": "<1@example.org>",
        "Attachments": "message/rfc822",
    }
    assert (attached.text, attached.parent) == ("First word", "a.msg")
    assert (prices.text, prices.parent) == ("coffee 12\ncocoa 9", attached.id)
    assert native_file(*custody_of("a.msg")[2]) == PRICES[0]


@pytest.mark.parametrize(
    ("text", "encoding", "said"),
    [
        ("格式測試", "cp950", {CODE_PAGE: 950}),
        ("価格の件", "cp932", {INTERNET_CODE_PAGE: 50220}),
        ("Цены на кофе", "cp1251", {INTERNET_CODE_PAGE: 20866}),
        ("Цены на кофе остаются низкими до урожая", "cp1251", {CODE_PAGE: 0}),
    ],
)
def test_a_msg_in_a_code_page(text, encoding, said):
    written = text.encode(encoding)
    [document] = read("a.msg", compound(item({SUBJECT: written, BODY: written} | said))).documents
    assert (document.title, document.text) == (text, text)


def test_a_body_that_is_only_rtf():
    rtf = rb"{\rtf1\fromhtml1{\*\htmltag64 <p>}Caf\'e9 \htmlrtf\par\htmlrtf0 next{\*\htmltag </p>}}"
    content = compound(item({SUBJECT: "a", RTF: bytearray(compressed_rtf.compress(rtf))}))
    assert read("a.msg", content).documents[0].text == "Café \nnext"


def test_the_same_mail_as_msg_and_eml_is_a_duplicate(tartui):
    message = EmailMessage()
    message["From"], message["Subject"] = "Ann Lee <ann@example.org>", SENT[SUBJECT]
    message["To"], message["Cc"], message["Bcc"] = (address for _, _, address in PEOPLE)
    message["Date"], message["Message-ID"] = "Mon, 4 Mar 2024 10:30:15 +0100", "<2@example.org>"
    message.set_content(SENT[BODY])
    message.add_attachment("coffee 12\ncocoa 9\n", filename="prices.txt")
    Path("a.eml").write_bytes(bytes(message))
    Path("b.msg").write_bytes(compound(item(SENT, PEOPLE, PRICES)))
    Path("c.msg").write_bytes(compound(item(SENT, PEOPLE, [("prices.txt", b"tea 3")])))
    tartui("add", "p", "a.eml", "b.msg", "c.msg")
    tartui("export", "p", "-o", "all.jsonl")
    copies = {r["id"]: r["duplicate_of"] for r in read_jsonl("all.jsonl") if r["duplicate_of"]}
    assert copies == {"b.msg": "a.eml", "b.msg/1": "a.eml/1"}


def test_outlooks_own_plain_text_is_the_same_mail_but_other_words_are_not(tartui):
    bodies = {
        "a": "See the list\nof prices",
        "b": "* See the list <https://a.example/x>\n\nof prices",
    }
    for name, body in (bodies | {"c": "Burn the list of prices"}).items():
        Path(f"{name}.msg").write_bytes(compound(item(SENT | {BODY: body}, PEOPLE)))
    account = tartui("add", "p", "a.msg", "b.msg", "c.msg", "--json").json
    assert [file["merged"] for file in account["files"]] in ([0, 1, 0], [1, 0, 0])
    assert account["doubtful_pairs"] == 1


def test_a_winmail_gives_way_to_what_it_holds():
    packed = winmail(b"Hidden caf\xe9", {"r\xe9sum\xe9.txt": b"inside"})
    outer, attached = read("a.eml", bytes(mail("x", ("winmail.dat", packed)))).documents
    assert outer.text == "About x\n\nHidden café"
    assert (attached.title, attached.text, attached.parent) == ("résumé.txt", "inside", "a.eml")
    assert native_file(*custody_of("a.eml")[1]) == ("résumé.txt", b"inside")


def test_a_msg_is_known_by_its_content_and_a_damaged_one_costs_only_itself():
    whole = compound(item(SENT))
    packed = zipped({"cut.msg": whole[:700], "renamed": whole})
    contents = read("a.eml", bytes(mail("x", ("all.zip", packed))))
    assert [d.title for d in contents.documents] == ["x", "all.zip/cut.msg", SENT[SUBJECT]]
    assert "cut.msg (damaged" in contents.remarks()[0]


def test_a_mail_that_crashes_the_reader_of_a_store_costs_only_itself(monkeypatch):
    def stream(kind, read, job, size):
        for _, position in job[1]:
            if position == 1:
                raise ReaderLost("it crashed")
            yield bytes(mail(f"number {position}"))

    folders = [((0,), "Inbox", 3, ""), ((1,), "Old", 0, "damaged")]
    monkeypatch.setattr(guarded, "run", lambda *_, **__: folders)
    monkeypatch.setattr(guarded, "stream", stream)
    contents = read("a.pst", b"!BDN")
    assert [d.title for d in contents.documents if not d.unreadable] == ["number 0", "number 2"]
    assert list(contents.without_text.values()) == [
        "Old (damaged)",
        "Inbox/2.eml (it crashed)",
    ]


def test_a_store_that_cannot_be_opened_says_what_to_do():
    with pytest.raises(TartuiError, match="Inbox Repair"):
        read("a.pst", b"!BDN" + bytes(2000))


def test_a_real_store_with_a_mail_inside_a_mail(real_data):
    path = real_data / "matter" / "tika" / "testPST.pst"
    documents = read("a.pst", path.read_bytes()).documents
    assert [d.title for d in documents[6:]] == ["FW: First email", "First email", "attachment.docx"]
    assert documents[0].fields["In-Reply-To"] == documents[2].fields["Message-ID"]
    assert documents[0].details["folder"] == "Début du fichier de données Outlook"
    natives = [native.name for _, native in native_files(custody_of("a.pst"))]
    assert natives[-3:] == ["7.eml", "attachment 1.eml", "attachment.docx"]
