"""Scans and pictures with and without the extra `ocr`."""

import re
import shutil
import sqlite3
import struct
import zipfile
import zlib
from contextlib import closing
from email.message import EmailMessage
from io import BytesIO
from pathlib import Path
from types import SimpleNamespace

import docx
import numpy as np
import pytest
from conftest import read_jsonl, write_csv
from pdfs import prose, write_pdf
from PIL import Image, ImageDraw, ImageFont
from screens import running

from tartui import api
from tartui.ingest.guard.pool import ReaderProcesses
from tartui.ingest.ocr import languages, pool
from tartui.ingest.ocr.page_reader import PageReader
from tartui.ingest.ocr.updating import STEP
from tartui.model.document import Decision
from tartui.model.errors import TartuiError
from tartui.model.read_options import ReadOptions
from tartui.review.systematic import attaching
from tartui.store.events import Action, load_events
from tartui.store.full_texts import load_pdfs, pages_of
from tartui.store.project import Project
from tartui.ui.screens.sources.listing import SourcesScreen
from tartui.workspace import viewer
from tartui.workspace.investigation.scans import read_scans

with_extra = pytest.mark.skipif(not languages.is_installed(), reason="needs the extra ocr")
SENTENCE = "The shipment of {} left the harbour before noon"
NO_LOGO = (800, 400)
STAMP = "Case 1:19-cv-01234 Document 12-3 Filed 01/02/20 Page 1 of 20 Confidential ACME0004"


@pytest.fixture(autouse=True)
def ocr_is_on(monkeypatch):
    monkeypatch.delenv(languages.OFF_VARIABLE)


@pytest.fixture(scope="module")
def warm_processes():
    processes = ReaderProcesses()
    yield SimpleNamespace(run=processes.run, end=lambda: None)
    processes.end()


@pytest.fixture(autouse=True)
def engine_starts_once(monkeypatch, warm_processes):
    monkeypatch.setattr(pool, "ReaderProcesses", lambda: warm_processes)
    monkeypatch.setattr(api.collection, "JOBS", 1)


def sheet(subject, turn=0, size=(760, 100)):
    picture = Image.new("L", size, 255)
    font = ImageFont.load_default(24)
    ImageDraw.Draw(picture).text((40, 36), SENTENCE.format(subject), 0, font)
    return picture.rotate(turn, Image.Resampling.BICUBIC, expand=True, fillcolor=255)


def scanned(subject):
    picture = sheet(subject, size=NO_LOGO)
    return lambda pdf: pdf.image(picture, 0, 0, pdf.w, pdf.h * 0.55)


def png(picture):
    picture.save(packed := BytesIO(), "PNG")
    return packed.getvalue()


def mail_with(name, **files):
    message = EmailMessage()
    message["From"], message["Subject"] = "lee@example.org", name
    message.set_content("See what is attached.")
    for file, content in files.items():
        kind = ("image", "png") if file.endswith("png") else ("application", "octet-stream")
        shown = "inline" if file.startswith("inline") else "attachment"
        message.add_attachment(content, *kind, filename=file.replace("_", "."), disposition=shown)
    Path(name).write_bytes(bytes(message))
    return name


def mixed_pdf(name="mixed.pdf"):
    return write_pdf(name, [prose("eels"), [scanned("cocoa"), (40, 770, STAMP)]])


def exported(project="p"):
    Path("out.jsonl").unlink(missing_ok=True)
    with api.open_review(project) as review:
        review.export("out.jsonl")
    return {record["id"]: record for record in read_jsonl("out.jsonl")}


def states(project="p"):
    return {name: record["text_state"] for name, record in exported(project).items()}


@with_extra
def test_scans_are_read_wherever_they_are_and_however_they_lie(tartui):
    mixed_pdf("in/mixed.pdf")
    sheet("barley", 93).save("in/fax.tif", save_all=True, append_images=[sheet("copper", 176)])
    with zipfile.ZipFile("in/old.zip", "w") as archive:
        archive.writestr("note.png", png(sheet("timber", 270)))
    logo = png(Image.new("L", (200, 60)))
    files = {"inline_png": png(sheet("coffee", size=NO_LOGO)), "inlinelogo_png": logo}
    mail_with("in/a.eml", memo_pdf=Path("in/mixed.pdf").read_bytes(), **files)
    account = tartui("add", "p", "in", "--jobs", 1, "--json").json["ocr"]
    assert (account["pages"], account["poor"], account["left"]) == (6, [], [])
    records = exported()
    subjects = {"fax.tif": "barley copper", "note.png": "timber", "mixed.pdf#2": "cocoa"}
    for name, words in (subjects | {"a.eml/1": "cocoa", "a.eml/2": "coffee"}).items():
        assert all(SENTENCE.format(word) in records[name]["text"] for word in words.split())
        assert records[name]["text_state"] == "ocr" and records[name]["ocr_confidence"] > 80
    assert "eels" in records["a.eml/1"]["text"] and STAMP in records["mixed.pdf#2"]["text"]
    assert records["mixed.pdf#1"]["text_state"] == "extracted" and "a.eml/3" not in records
    assert tartui("add", "p", "in", "--json").json["ocr"]["pages"] == 0


def test_without_the_extra_scans_stay_flagged_and_the_account_says_how(tartui, monkeypatch):
    monkeypatch.setattr(languages, "is_installed", lambda: False)
    sheet("barley").save("fax.png")
    mail = mail_with("a.eml", memo_pdf=mixed_pdf().read_bytes())
    lines = api.add("p", mail, "mixed.pdf", "fax.png")
    assert all('pip install ".[ocr]"' in line for line in lines)
    flagged = {name for name, state in states().items() if state == "scan"}
    assert flagged == {"a.eml/1", "mixed.pdf#2", "fax.png"}
    assert tartui("status", "p", "--json").json["unreadable"] == 3
    refused = tartui("ocr", "p")
    assert refused.code and '".[ocr]"' in refused.err


@with_extra
def test_stored_scans_gain_text_keep_labels_and_merge(tartui, reviews):
    mail_with("a.eml", memo_pdf=mixed_pdf().read_bytes())
    assert "OCR is off" in tartui("add", "p", "mixed.pdf", "a.eml", "--no-ocr").err
    shutil.copy("p.tartui", "copy.tartui")
    reviews().decide(1, Decision.RELEVANT)
    with closing(sqlite3.connect("p.tartui")) as database, database:  # as older releases left it
        database.execute("DELETE FROM natives")
        database.execute("UPDATE inputs SET options = '{}'")
        database.execute("UPDATE documents SET text_state = 'extracted', unreadable = 0")
        database.execute("UPDATE documents SET details = '{}'")
    assert api.ocr("p", jobs=1)["read"] == ["mixed.pdf#2", "a.eml/1"]
    api.merge("copy", "p")
    for records in map(exported, ("p", "copy")):
        assert len(records) == 4 and records["mixed.pdf#2"]["label"] == 1
        assert "cocoa" in records["mixed.pdf#2"]["text"] and "cocoa" in records["a.eml/1"]["text"]
    with Project(Path("p.tartui")) as project:
        assert Action.READ_BY_OCR in [event.action for event in load_events(project.database)]


@with_extra
def test_a_mailbox_that_was_saved_anew_keeps_the_scans_that_were_read():
    mail = Path(mail_with("first", fax_png=png(sheet("barley")))).read_bytes()
    first = b"From lee Mon Jan  5 09:00:00 2004\n" + mail
    Path("a.mbox").write_bytes(first)
    api.add("p", "a.mbox")
    Path("a.mbox").write_bytes(first.replace(b"From lee Mon", b"From MAILER-DAEMON Mon"))
    api.add("p", "a.mbox", ocr=False)
    assert states() == {"a.mbox#1": "extracted", "a.mbox#1/1": "ocr"}


def word_file(name, text, *pictures):
    document = docx.Document()
    document.add_paragraph(text)
    for picture in pictures:
        document.add_picture(BytesIO(png(picture)))
    document.save(name)
    return name


def test_scans_in_office_files_are_flagged_and_illustrations_are_counted():
    page, photo = Image.new("L", (600, 800), 240), Image.new("RGB", (600, 800), "teal")
    memo = "A memo of some length. " * 20
    word_file("scan.docx", "", sheet("barley", size=NO_LOGO))
    word_file("other.docx", "", sheet("copper", size=NO_LOGO))
    word_file("logo.docx", "A letter", Image.new("L", (200, 60)))
    word_file("exhibit.docx", f"Exhibit A. {memo}", page)
    word_file("brochure.docx", memo, photo, sheet("a chart", size=NO_LOGO))
    Path("fax.rtf").write_text(rf"{{\rtf1 {{\pict\pngblip {png(page).hex()}}}}}")
    lines = api.add("p", *sorted(Path().glob("*.docx")), "fax.rtf", ocr=False)
    assert "2 illustrations" in lines[0]
    flagged = {name for name, state in states().items() if state == "scan"}
    assert flagged == {"scan.docx", "other.docx", "exhibit.docx", "fax.rtf"}
    assert not any(record["duplicate_of"] for record in exported().values())


@with_extra
def test_scans_in_office_files_follow_their_text_once():
    memo = Path(word_file("memo.docx", "See below.", sheet("barley", size=NO_LOGO))).read_bytes()
    api.add("p", "memo.docx", mail_with("a.eml", memo_docx=memo), jobs=1)
    api.ocr("p", again=True, jobs=1)
    for record in map(exported().get, ("memo.docx", "a.eml/1")):
        assert record["text"] == f"See below.\n{SENTENCE.format('barley')}"
        assert record["text_state"] == "ocr"


def test_another_picture_under_the_same_name_is_another_document():
    for subject in ("barley", "copper"):
        sheet(subject).save("fax.png")
        api.add("p", "fax.png", ocr=False)
    assert [record["duplicate_of"] for record in exported().values()] == [None, None]


@with_extra
def test_poor_text_is_not_trusted_and_a_lost_file_is_named(tartui):
    blots = np.random.default_rng(1).random((20, 30)) > 0.2
    Image.fromarray(blots).resize((300, 200)).save("photo.png")
    Image.new("L", (300, 200), 250).save("blank.png")
    sheet("barley").save("gone.png")
    api.add("p", "photo.png", "blank.png", "gone.png", ocr=False)
    Path("gone.png").unlink()
    outcome = tartui("ocr", "p", "--jobs", 1)
    assert outcome.code == 1 and "by eye: photo.png" in outcome.err and "is gone" in outcome.err
    assert states() == {"photo.png": "poor ocr", "blank.png": "ocr", "gone.png": "scan"}
    assert tartui("status", "p", "--json").json["unreadable"] == 2
    api.export("p", "out.ris")
    marks = re.findall(r"KW  - tartui:(\S*ocr|scan)", Path("out.ris").read_text("utf-8"))
    assert sorted(marks) == ["ocr", "poor-ocr", "scan"]


@with_extra
def test_an_interrupted_file_goes_on_with_its_unread_pages(monkeypatch):
    shared = pool.ReaderProcesses
    monkeypatch.setattr(pool, "ReaderProcesses", ReaderProcesses)  # to be ended in mid-page
    sheet("barley").save("fax.tif", save_all=True, append_images=[sheet("copper")])
    api.add("p", "fax.tif", ocr=False)

    def interrupt(step, done, total):
        if step == STEP and done:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        read_scans(Path("p"), ReadOptions(), on_step=interrupt)
    monkeypatch.setattr(pool, "ReaderProcesses", shared)
    kept, found = PageReader.kept, []
    monkeypatch.setattr(PageReader, "kept", lambda *a: found.append(kept(*a)) or found[-1])
    api.add("p", "fax.tif")
    assert [read and read.text for read in found] == [SENTENCE.format("barley"), None]
    assert "copper" in exported()["fax.tif"]["text"]
    assert not list(Path("p.tartui.cache/ocr").iterdir())


@with_extra
def test_a_language_of_ones_own_is_read_on_dask(monkeypatch):
    distributed = pytest.importorskip("distributed")
    sheet("barley").save("fax.png")
    with pytest.raises(TartuiError, match=r"no OCR language 'deu'.*--get-language deu"):
        api.add("p", "fax.png", ocr_language="DEU")
    assert not Path("p.tartui").exists()
    languages.own_folder().mkdir(parents=True)
    shutil.copy(languages.installed_languages()["eng"], languages.own_folder() / "deu.traineddata")
    monkeypatch.setattr(pool, "guarded", fresh := ReaderProcesses())  # which know this home
    with distributed.LocalCluster(
        n_workers=1, threads_per_worker=1, processes=False, dashboard_address=None
    ) as cluster:
        api.add("p", "fax.png", ocr_language="deu, eng", scheduler=cluster.scheduler_address)
    fresh.end()
    assert exported()["fax.png"]["text"] == SENTENCE.format("barley")


@pytest.mark.parametrize("side", [9_000, 60_000])
def test_a_picture_bomb_is_refused_by_its_header(side):
    small = png(Image.new("1", (8, 8)))
    header = b"IHDR" + struct.pack(">II", side, side) + small[24:29]
    bomb = small[:12] + header + struct.pack(">I", zlib.crc32(header)) + small[33:]
    Path("bomb.png").write_bytes(bomb)
    with pytest.raises(TartuiError, match="80 million pixels"):
        api.add("p", "bomb.png")
    assert "80 million pixels" in api.add("p", mail_with("a.eml", inline_png=bomb))[0]


@with_extra
def test_attach_matches_a_scan_within_its_time_and_goes_on_later(monkeypatch):
    titles = [(word, SENTENCE.format(word), "") for word in ("barley", "fine old copper wire")]
    api.add("p", write_csv("records.csv", [("id", "title", "abstract"), *titles]))
    write_pdf("a.pdf", [[scanned("barley")], [scanned("timber")]])
    with monkeypatch.context() as patch:
        patch.setattr(attaching, "OCR_SECONDS", 0)
        late = api.attach("p", "a.pdf", jobs=1)
    assert "not finished 1 scan" in late["notes"][0] and not late["attached"]
    (attached,) = api.attach("p", "a.pdf", jobs=1)["attached"]
    assert (attached["id"], attached["problem"]) == ("barley", "a scan read by OCR")
    with Project(Path("p.tartui")) as project:
        (digest,) = load_pdfs(project.database)
        assert pages_of(project.database, digest)[1] == SENTENCE.format("timber")


@with_extra
async def test_the_app_reads_scans_and_marks_their_text(reviews):
    sheet("barley").save("fax.png")
    api.add("p", "fax.png", ocr=False)
    async with running(reviews()) as ui:
        assert "a scan or a picture" in ui.text
        await ui.app.push_screen(SourcesScreen())
        await ui.press("s", "enter")
        await ui.press("escape")
        assert "barley" in ui.text and "Text read by OCR" in ui.text


async def test_o_opens_an_attached_picture_as_what_it_is(reviews, monkeypatch):
    picture, opened = png(sheet("barley")), []
    monkeypatch.setattr(viewer, "open_file", opened.append)
    api.add("p", mail_with("a.eml", fax_jpg=picture), ocr=False)
    reviews().decide(0, Decision.RELEVANT)  # the mail, which leaves its attachment
    async with running(reviews()) as ui:
        await ui.press("o")
    assert [(file.suffix, file.read_bytes()) for file in opened] == [(".png", picture)]
