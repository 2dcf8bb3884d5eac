import hashlib
import random
import shutil
from collections import Counter
from pathlib import Path

import pytest
from conftest import read_jsonl, write_csv
from matter_files import dat, mail, mbox, put, zipped
from pdfs import prose, scan, write_pdf
from screens import running

from tartui import api
from tartui.ingest.adding.storing import Storing

PRICES = mail("Prices", "Hold the price at forty until the others have moved")


def causes(project="p"):
    listed = api.exceptions(project)["exceptions"]
    return {Path(each["path"]).name: each["cause"] for each in listed}


def total(project="p"):
    counts = api.exceptions(project)["custody"]
    return tuple(counts[name] for name in ("files", "documents", "copies", "exceptions"))


def test_a_mail_in_three_mailboxes_is_one_document(tartui):
    routed = b"Received: by max\n" + PRICES
    files = {"lee/t.eml": PRICES, "ray/in/t.eml": PRICES, "max/a.mbox": mbox(mail("Tea"), routed)}
    api.add("p", put(files))
    custody = api.custody("p", "t.eml")
    assert custody["custodians"] == ["lee", "max", "ray"]
    assert custody["sha256"] == hashlib.sha256(PRICES).hexdigest()
    places = ["m/lee/t.eml", "m/ray/in/t.eml"]
    assert custody["paths"][:2] == [str(Path(place).resolve()) for place in places]
    assert custody["paths"][2].endswith("a.mbox/2.eml")
    assert total() == (4, 2, 2, 0)
    assert "t.eml" in api.search("p", "custodian:RAY")["ids"]
    assert "a.mbox#1" not in api.search("p", "custodian:ray")["ids"]
    api.export("p", "out.jsonl", duplicates=False)
    assert sorted(each["custodians"] for each in read_jsonl("out.jsonl")) == [
        ["lee", "max", "ray"],
        ["max"],
    ]
    assert "Custodians: lee; max; ray" in tartui("custody", "p", "t.eml").out
    api.withdraw("p", "a.mbox")
    assert api.custody("p", "t.eml")["custodians"] == ["lee", "ray"]


def test_a_given_custodian_corrects_and_a_folder_never_does(tartui):
    api.add("p", put({"lee/inbox/t.eml": PRICES}))
    api.add("p", "m/lee")
    assert api.custody("p", "t.eml")["custodians"] == ["lee"]
    tartui("add", "p", "m", "--custodian", "Ann Lee")
    shutil.move("m", "moved")
    api.add("p", "moved")
    custody = api.custody("p", "t.eml")
    assert (custody["custodians"], len(custody["paths"])) == (["Ann Lee"], 1)


def test_a_disk_that_was_taken_away_keeps_its_custodian():
    api.add("p", put({"t.eml": PRICES}, "disk1"), custodian="Lee")
    shutil.move("disk1", "disk2")
    api.add("p", "disk2", custodian="Ray")
    assert api.custody("p", "t.eml")["custodians"] == ["Lee", "Ray"]


def test_every_unread_file_is_listed_everywhere(tartui):
    write_pdf("scan.pdf", [prose("eels"), [scan]])
    packed = {".secret.txt": "x", "a.txt": "Minutes", "b.exe": "MZ"}
    files = {
        "lee/.notes.txt": "hidden",
        "lee/.old/t.eml": PRICES,
        "lee/empty.txt": "",
        "lee/a.zip": zipped(packed),
        "lee/cut.zip": zipped(packed)[:90],
        "lee/t.eml": mail("Tea", "See it", ("x.bin", bytes(range(256)))),
        "lee/box.mbox": mbox(mail("Coffee"), b"no headers here\n"),
        "lee/scan.pdf": Path("scan.pdf").read_bytes(),
    }
    api.add("p", put(files), ocr=False)
    names = ".notes.txt t.eml empty.txt .secret.txt b.exe cut.zip x.bin scan.pdf"
    assert {name for name in causes() if not name.startswith("line")} == set(names.split())
    assert causes()["scan.pdf"].endswith("page 2")
    line = "12 files in = 3 documents + 0 copies + 9 exceptions"
    assert line in tartui("status", "p").out
    assert tartui("status", "p", "--json").json["exceptions"] == api.exceptions("p")["exceptions"]
    assert api.report("p", "r.html")["custody"]["exceptions"] == 9
    page = Path("r.html").read_text(encoding="utf-8")
    assert line in page
    assert "<td>lee/.notes.txt</td><td>lee</td>" in page
    tartui("exceptions", "p", "-o", "e.jsonl")
    assert {each["custodian"] for each in read_jsonl("e.jsonl")} == {"lee"}


def test_an_exception_is_cleared_once_the_file_is_read():
    locked = write_pdf("locked.pdf", [prose("eels")], password="open").read_bytes()
    files = {"a/l.pdf": locked, "b/l.pdf": locked, "a/t.eml": mail("T", "See", ("in.pdf", locked))}
    api.add("p", put(files | {"a/z.zip": b"PK\x03\x04 cut", "a/.h.txt": "Notes"}))
    assert total() == (6, 1, 0, 5)
    assert "password" in causes()["in.pdf"]
    put({"a/z.zip": zipped({"memo.txt": "A memo"})})
    api.add("p", "m/a/.h.txt")
    api.add("p", "m", password="open")
    assert total() == (6, 5, 1, 0)
    api.add("p", "m")
    assert total() == (6, 5, 1, 0)


def test_a_review_of_references_meets_none_of_it(tartui):
    write_csv("a.csv", [("title", "abstract"), ("Eels", "They swim"), ("Ferns", "")])
    api.add("p", put({"pubmed/a.csv": Path("a.csv").read_bytes(), ".DS_Store": "x"}))
    assert "exception" not in tartui("status", "p").out
    api.export("p", "out.jsonl")
    assert "custodians" not in read_jsonl("out.jsonl")[0]
    assert total() == (2, 1, 0, 1)


def random_folder(rng, folder):
    """Writes one custodian's files; returns a name for each file in it, or None if unreadable."""
    files, held = {}, []

    def letter():
        held.append(subject := f"Matter {rng.choice(['oak', 'elm', 'fir', 'yew', 'ash'])}")
        broken = [("x.bin", bytes(range(256)))] if "oak" in subject else []
        held.extend([None] * len(broken))
        return mail(subject, f"{subject} is what this mail is about", *broken)

    for number in range(6):
        kind = rng.choice(["eml", "mbox", "zip", "hidden", "empty", "exe"])
        if kind == "eml":
            files[f"{number}.eml"] = letter()
        elif kind == "mbox":
            files[f"{number}.mbox"] = mbox(letter(), letter())
        elif kind == "zip":
            files[f"{number}.zip"] = zipped({"a/1.eml": letter(), ".x": "x"})
            held.append(None)
        else:
            name = {"hidden": f".{number}.txt", "empty": f"{number}.txt"}.get(kind, f"{number}.exe")
            files[name] = b"" if kind == "empty" else bytes(range(256))
            held.append(None)
    put(files | {"own.txt": f"The notes of {folder}"}, f"m/{folder}")
    return [*held, folder]


def expected(*folders):
    counts = Counter(name for folder in folders for name in folder)
    files, unread = counts.total(), counts.pop(None, 0)
    return files, len(counts), counts.total() - len(counts), unread


@pytest.mark.parametrize("seed", range(4))
def test_the_sum_holds_through_a_projects_life(seed, monkeypatch):
    rng = random.Random(seed)
    lee, ray, max_, zoe = (random_folder(rng, name) for name in ("lee", "ray", "max", "zoe"))
    api.add("p", "m/lee", custodian="lee")
    assert total() == expected(lee)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Storing, "_complete", lambda *_: (_ for _ in ()).throw(KeyboardInterrupt))
        api.add("p", "m/ray", custodian="ray")
    files, *terms = total()
    assert files == sum(terms)
    assert "not finished" in causes()["own.txt"]
    for _ in range(2):
        api.add("p", "m/ray", custodian="ray")
        assert total() == expected(lee, ray)
    api.withdraw("p", "m/ray/own.txt")
    assert total() == expected(lee, ray[:-1])
    api.restore("p", "m/ray/own.txt")
    shutil.copy("p.tartui", "q.tartui")
    api.add("p", "m/max", custodian="max")
    api.add("q", "m/zoe", custodian="zoe")
    for one, other in ("pq", "qp", "pq"):
        api.merge(one, other)
        assert total(one) == expected(lee, ray, max_, zoe)
    api.add("p", "m")
    assert total() == expected(lee, ray, max_, zoe)
    assert api.search("p", "custodian:zoe")["hits"] == api.search("q", "custodian:zoe")["hits"] > 0


def test_a_colleagues_folder_is_not_counted_twice():
    files = {"lee/t.eml": PRICES, "ray/t.eml": PRICES, "ray/.x": "x"}
    api.add("p", put(files, "mine"))
    api.add("q", put(files, "theirs"))
    api.merge("p", "q")
    assert total() == (3, 1, 1, 1)


async def test_the_screen_shows_custody_and_exceptions(reviews):
    review = reviews(put({"lee/t.eml": PRICES, "ray/t.eml": PRICES, "ray/empty.txt": ""}))
    async with running(review) as app:
        assert "Custodians: lee; ray" in app.text
        await app.press("!")
        assert "The file is empty" in app.text
        await app.press("x", "enter")
        assert "empty.txt" in Path("p-exceptions.csv").read_text(encoding="utf-8")


def test_a_short_file_is_a_copy_of_the_same_bytes_attached():
    records = dat(("DOCID", "TEXT"), ("D1", "See me"), ("D2", "See me"))
    files = {"a.eml": mail("A", None, ("n.txt", b"Call me")), "m.txt": "Call me", "v.dat": records}
    api.add("p", put(files | {"other.txt": "Call  me"}))
    counts = api.exceptions("p")["custody"]
    assert (counts["files"], counts["documents"], counts["copies"]) == (6, 5, 1)


def test_an_empty_archive_and_an_attached_record_without_text_are_exceptions():
    rows = ("DOCID", "PARENTID", "TEXTPATH"), ("D1", "", "1.txt"), ("D2", "D1", "2.txt")
    api.add("p", put({"v.dat": dat(*rows), "1.txt": "Cover", "2.txt": "", "e.zip": zipped({})}))
    assert sorted(causes().values()) == [
        "an archive with nothing in it, or a damaged one",
        "no text in it",
    ]
