import csv
import email
import io
import shutil
import zipfile
from pathlib import Path

import olefile
import pypdfium2
import pytest
from conftest import read_jsonl, write_csv
from matter_files import dat, mail, mbox, put, word, zipped
from outlook_files import compound, item
from pdfs import prose, write_pdf
from screens import running

from tartui import api
from tartui.ingest.load_files.layout import load_file_at
from tartui.model.document import Decision
from tartui.model.errors import TartuiError

SECRET = "Counsel advises that the zanzibar arrangement breaks the law and must end at once."
MEMO, PACKED = word(SECRET), zipped({"m.txt": SECRET})


def tag(name, tags=("Privileged",), decision=True, **how):
    with api.open_review("p", **how) as review:
        review.label(name, decision, note="private remark", tags=tags)


def produce(folder="out", **options):
    return api.produce("p", folder, **{"query": "NOT nothingatall"} | options)


def records(folder="out"):
    load_file = load_file_at(Path(folder, f"{folder}.dat"))
    return [dict(zip(load_file.names, row, strict=True)) for _, row in load_file.rows()]


def readings(content):
    """The bytes, and whatever decoding and unpacking make of them."""
    yield content.replace(b"\0", b"").lower()
    if zipfile.is_zipfile(io.BytesIO(content)):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            inner = [archive.read(name) for name in archive.namelist()]
    elif olefile.isOleFile(io.BytesIO(content)):
        with olefile.OleFileIO(io.BytesIO(content)) as streams:
            inner = [streams.openstream(name).read() for name in streams.listdir()]
    elif content.startswith(b"%PDF"):
        pdf = pypdfium2.PdfDocument(content)
        inner = [page.get_textpage().get_text_range().encode() for page in pdf]
    else:
        parts = email.message_from_bytes(content).walk() if b"MIME-Version" in content else ()
        inner = [each for part in parts if (each := part.get_payload(decode=True))]
    for each in inner:
        yield from readings(each) if each != content else ()


def holds(folder, words):
    files = [path for path in Path(folder).rglob("*") if path.is_file()]
    pieces = (each for f in files for each in (f.name.encode(), *readings(f.read_bytes())))
    return any(words.lower().encode() in each for each in pieces)


def pdf_with_secret():
    return write_pdf("x.pdf", [prose("eels"), [SECRET], prose("ferns")]).read_bytes()


LEAKS = {
    "attachment": lambda: ({"a.eml": mail("A", None, ("zanzibar.docx", MEMO))}, "a.eml/1"),
    "archive in a mail in a mailbox": lambda: (
        {"b.mbox": mbox(mail("B", None, ("z.zip", zipped({"m.docx": MEMO, "o.txt": "Other"}))))},
        "b.mbox#1/1",
    ),
    "Outlook": lambda: (
        {"a.msg": compound(item({0x37: "A", 0x1000: "See it"}, attachments=[("m.zip", PACKED)]))},
        "a.msg/1",
    ),
    "attached mail": lambda: (
        {"a.eml": mail("A", None, ("in.eml", mail("zanzibar", SECRET, ("n.txt", b"zanzibar"))))},
        "a.eml/1",
    ),
    "the sender's copy": lambda: (
        {
            "got.eml": (advice := mail("Advice", SECRET)),
            "a.eml": mail("A", None, ("sent.eml", b"Bcc: cy@example.org\n" + advice)),
        },
        "got.eml",
    ),
    "identical elsewhere": lambda: (
        {"m.docx": MEMO, "a.eml": mail("A", None, ("in.eml", mail("I", None, ("r.docx", MEMO))))},
        "m.docx",
    ),
    "embedded": lambda: (
        {"m.docx": MEMO, "a.eml": mail("A", None, ("c.docx", word("Cover", m_docx=MEMO)))},
        "m.docx",
    ),
    "embedded and short": lambda: (
        {"m.txt": "zanzibar", "c.docx": word("Cover", m_txt=b"zanzibar")},
        "m.txt",
    ),
    "embedded and saved anew": lambda: (
        {"m.txt": SECRET, "c.docx": word("Cover", m_docx=MEMO)},
        "m.txt",
    ),
    "pasted into the parent": lambda: (
        {"a.eml": mail("A", f"She says: {SECRET.upper()}", ("m.docx", MEMO), ("o.txt", b"Other"))},
        "a.eml/1",
    ),
    "quoted in a reply": lambda: (
        {"a.eml": mail("A", SECRET), "r.eml": mail("Re: A", f"Thanks\n> {SECRET}", day=5)},
        "a.eml",
    ),
    "sent before": lambda: (
        {"a.eml": mail("A", SECRET), "d.eml": mail("Draft", SECRET, day=3)},
        "a.eml",
    ),
    "pasted into another mail": lambda: (
        {"m.docx": MEMO, "b.eml": mail("B", f"For you: {SECRET}")},
        "m.docx",
    ),
    "page": lambda: (
        {"x.pdf": (pdf := pdf_with_secret()), "a.eml": mail("A", None, ("y.pdf", pdf))},
        "x.pdf#2",
    ),
    "whole PDF": lambda: (
        {"x.pdf": (pdf := pdf_with_secret()), "a.eml": mail("A", None, ("y.pdf", pdf))},
        "a.eml/1",
    ),
    "row of a table": lambda: ({"t.csv": f"id,title,text\nr1,A,{SECRET}\nr2,B,Other\n"}, "r1"),
    "load file": lambda: (
        {
            "v.dat": dat(
                ("DOCID", "PARENTID", "NATIVEPATH", "ATTACHMENTS"),
                ("D1", "", "N\\1.eml", "zanzibar.docx"),
                ("D2", "D1", "N\\2.docx", ""),
            ),
            "N/1.eml": mail("A", None, ("zanzibar.docx", MEMO)),
            "N/2.docx": MEMO,
        },
        "D2",
    ),
}


@pytest.mark.parametrize("case", LEAKS)
def test_nothing_withheld_leaks(case):
    files, marked = LEAKS[case]()
    api.add("p", put(files | {"plain.eml": mail("Lunch")}))
    tag(marked)
    account = produce()
    assert marked in [line["id"] for line in account["withheld"]]
    assert holds("out", "about lunch")
    for words in ("zanzibar", "private remark", "privileged", str(Path.cwd())):
        assert not holds("out", words)
    produce("all", release_privileged=True)
    assert holds("all", "zanzibar")


def test_anybodys_tag_on_any_copy_in_any_topic_withholds():
    advice = mail("Advice", SECRET)
    api.add("p", put({"a/1.eml": advice, "b/2.eml": b"X-A: b\n" + advice, "c.eml": mail("Lunch")}))
    tag("2.eml", ["#PRIVILEGED-ac"], False, reviewer="bo", topic="other")
    tag("1.eml", [], reviewer="ann")
    tag("c.eml", ["not privileged"], reviewer="ann")
    api.withdraw("p", "2.eml")
    assert api.produce("p", "out")["numbers"] == {"c.eml": "PROD0000001"}
    with Path("out-withheld.csv").open(encoding="utf-8-sig") as file:
        [line] = csv.DictReader(file)
    assert (line["id"], line["title"], line["recipients"]) == ("1.eml", "Advice", "bo@example.org")


def test_a_later_mail_that_quotes_is_withheld_and_an_earlier_one_is_not():
    question = "May we go on with the arrangement that we spoke about last week in the office?"
    files = {
        "q.eml": mail("Question", question, day=1),
        "a.eml": mail("Answer", f"{SECRET}\n> {question}", day=2),
        "r.eml": mail("Reply", f"Thanks\n> {SECRET[:40]}\n> {SECRET[40:]}", day=3),
        "w.eml": mail("Whole", f"Thanks\n> {SECRET[:33]}\n> {SECRET[33:]}", day=3),
        "s.eml": mail("Again", f"Any news?\n> {question}", day=4),
    }
    api.add("p", put(files))
    tag("a.eml")
    assert list(produce()["numbers"]) == ["q.eml", "s.eml"]


def test_a_mail_that_repeats_a_withheld_one_goes_out_once_it_is_cleared():
    files = {"a.eml": mail("A", SECRET), "f.eml": mail("Fwd", SECRET, day=5), "l.eml": mail("L")}
    api.add("p", put(files))
    tag("a.eml")
    assert [line["id"] for line in produce()["withheld"]] == ["a.eml", "f.eml"]
    tag("f.eml", ["Not-privileged"])
    account = produce("later")
    assert "f.eml" in account["numbers"]
    assert [line["id"] for line in account["warnings"]] == ["f.eml"]


def test_a_file_that_a_withheld_mail_carries_goes_out_elsewhere_only_once_it_is_cleared():
    files = {"a.eml": mail("Advice", None, ("draft.docx", MEMO)), "draft.docx": MEMO}
    files |= {"b.eml": mail("Sent on", None, ("d.docx", MEMO)), "c.docx": word("Kept", m_docx=MEMO)}
    api.add("p", put(files))
    tag("a.eml")
    assert list(produce()["numbers"]) == ["b.eml"]
    assert not holds("out", "zanzibar")
    tag("draft.docx", ["not privileged"])
    account = produce("second")
    assert set(account["numbers"]) == {"b.eml", "b.eml/1", "c.docx", "draft.docx"}
    assert {line["id"] for line in account["warnings"]} == {"b.eml/1", "draft.docx"}


def test_privilege_is_known_by_its_usual_tags():
    claims = ["priv", "AC_Priv", "partly privileged", "Attorney-Client", "work product"]
    others = ["privacy", "non-privileged", "unprivileged", "no privilege", "Not priv"]
    api.add("p", put({"b.mbox": mbox(*(mail(f"M{n}") for n in range(10)))}))
    with api.open_review("p") as review:
        for number, name in enumerate(claims + others, 1):
            review.label(f"b.mbox#{number}", True, tags=[name])
    assert list(produce(dry_run=True)["numbers"]) == [f"b.mbox#{n}" for n in range(6, 11)]


def test_the_other_files_of_an_attached_archive_are_produced():
    archive = zipped({"m.docx": MEMO, "o.txt": "Other things"})
    api.add("p", put({"a.eml": mail("A", None, ("z.zip", archive))}))
    tag("a.eml/1")
    assert list(produce()["numbers"]) == ["a.eml", "a.eml/2"]


def test_a_disclaimer_is_no_quotation_but_advice_that_went_round_is():
    footer = "This message is meant only for the person to whom it is addressed."
    usual = [mail(f"Topic {n}", f"Number {n}\n{footer}") for n in range(20)]
    forwards = [mail("Re: " * n + "Advice", f"{SECRET} {n}", day=5 + n) for n in range(1, 22)]
    advice = mail("Advice", f"{SECRET}\n{footer}", day=1)
    api.add("p", put({"a.eml": advice, "b.mbox": mbox(*usual, *forwards)}))
    tag("a.eml")
    account = produce(dry_run=True)
    assert list(account["numbers"]) == [f"b.mbox#{number}" for number in range(1, 21)]
    assert not account["warnings"]


def test_a_native_that_cannot_be_searched_is_held_back():
    files = {"a.eml": mail("A", None, ("x.7z", b"7z\xbc\xaf\x27\x1c")), "m.docx": MEMO}
    api.add("p", put(files))
    assert produce("before")["natives"] == 3
    tag("m.docx")
    assert [line["id"] for line in produce()["natives_held_back"]] == ["a.eml", "a.eml/1"]


@pytest.fixture
def matter():
    inner = mail("Inner", None, ("deep.txt", b"Deep down"))
    family = mail("Acme® Alþingi þ", "Zoë\n\nwrites", ("in.eml", inner), ("m.docx", word("Memo")))
    api.add("p", put({"lee/a.eml": family, "ray/a.eml": family, "ray/b.eml": mail("Lunch")}))
    tag("a.eml/2", ["hot"])


def test_our_own_reader_takes_a_production_back_whole(tartui, matter):
    account = tartui("produce", "p", "-o", "out", "--prefix", "AB-", "--start", 7, "--json").json
    assert (account["first"], account["last"]) == ("AB-0000007", "AB-0000010")
    assert {(r["BEGATTACH"], r["ENDATTACH"]) for r in records()} == {("AB-0000007", "AB-0000010")}
    api.add("back", "out")
    assert api.exceptions("back")["custody"]["files"] == 4
    assert api.exceptions("back")["exceptions"] == []
    for name in ("p", "back"):
        api.export(name, f"{name}.jsonl")
    back, numbers = {each["id"]: each for each in read_jsonl("back.jsonl")}, account["numbers"]
    sent = [each for each in read_jsonl("p.jsonl") if each["id"] in numbers]
    for name in ("title", "text", "authors", "custodians", "sha256"):
        assert [back[numbers[each["id"]]][name] for each in sent] == [each[name] for each in sent]
    assert back["AB-0000007"]["DATE"] == "2024-03-04 09:30+00:00"
    api.produce("back", "again", query="deep", prefix="AB-", start=7)
    assert [r["PARENTBATES"][-2:] for r in records("again")] == ["", "07", "08", "07"]


def test_a_later_volume_goes_on_also_in_a_merged_copy(matter):
    shutil.copy("p.tartui", "q.tartui")
    api.produce("q", "one", prefix="AB", tags="HOT")
    api.merge("p", "q")
    assert produce("two", only_new=True)["numbers"] == {"b.eml": "AB0000005"}
    with pytest.raises(TartuiError, match="one has the numbers 1 to 4"):
        produce("three", start=4)
    tag("b.eml")
    remarks = produce("three", start=1, reuse_numbers=True)["remarks"]
    assert remarks == ["Withheld now, but produced before: b.eml in two"]


def test_a_changed_original_stops_it_unless_a_copy_is_whole(matter):
    put({"lee/a.eml": b"changed"})
    assert produce(dry_run=True)["natives"] == 5
    Path("m/ray/b.eml").unlink()
    before = set(Path().iterdir())
    with pytest.raises(TartuiError, match=r"b\.eml: the file is no longer there"):
        produce()
    assert {path for path in Path().iterdir() if "cache" not in path.name} <= before
    account = produce(allow_missing=True)
    assert (account["first"], account["missing"][0]["id"]) == ("PROD0000001", "b.eml")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"folder": "m"}, "exists already"),
        ({"log": "out/log.csv"}, "outside the folder"),
        ({"prefix": "../x"}, "cannot be a prefix"),
        ({"withhold": "hott"}, "In use: hot"),
        ({"withhold_query": "NOT nothingatall"}, "all that was chosen is withheld"),
    ],
)
def test_mistakes_are_refused(matter, options, message):
    with pytest.raises(TartuiError, match=message):
        produce(**options)
    assert not Path("out").exists()


async def test_the_screen_checks_first_and_then_produces(reviews):
    review = reviews(put({"a.eml": mail("A", None, ("m.docx", MEMO))}))
    review.decide(0, Decision.RELEVANT)
    review.annotate(1, tags=["privileged"])
    async with running(review) as app:
        await app.press("X", "enter")
        assert "Would produce 1 document" in app.text
        assert not Path("VOL001").exists()
        await app.press("enter")
    assert [record["WITHHELD"] for record in records("VOL001")] == ["Native", "Document"]


async def test_references_have_no_key_to_produce(reviews):
    async with running(reviews(write_csv("a.csv", [("title",), ("Eels",)]))) as app:
        await app.press("X")
        assert "Bates" not in app.text


def test_the_account_counts_what_nobody_has_read():
    put({"a.txt": b"The price was agreed on Monday.", "b.txt": b"Lunch is at noon."})
    api.add("p", "m")
    tag("a.txt", tags=())
    assert produce(query=None)["remarks"][0].startswith("Unread: 1.")
