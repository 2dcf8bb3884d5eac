import pickle
import re
import subprocess
import sys
from contextlib import closing
from functools import partial
from pathlib import Path

import pytest
from conftest import SAMPLES
from hypothesis import given
from hypothesis import strategies as st
from pdfs import STEP, TOP, prose, scan, write_pdf

from tartui.ingest.guard import pool
from tartui.ingest.pdf import pool as pdf_pool
from tartui.ingest.pdf import sharing
from tartui.ingest.pdf.columns import Line, in_reading_order
from tartui.ingest.pdf.job import PdfJob
from tartui.ingest.pdf.pages import extract, help_to_extract
from tartui.ingest.pdf.pool import read_pdf_bytes, read_pdfs
from tartui.ingest.pdf.words import plain
from tartui.model.errors import TartuiError
from tartui.model.read_options import ReadOptions
from tartui.workspace.investigation.head_start import head_start

CATALOGS = sorted((SAMPLES / "catalogs").glob("*.pdf"))
SUBJECTS = ["apples", "bridges", "comets", "drums", "eels", "ferns"]


def read(pages):
    return extract(PdfJob(write_pdf("a.pdf", pages), "a.pdf")).contents


def column(x, name, count=8):
    return [
        (x, TOP + 2 * STEP * n, f"The {name} column runs on to line {n}.") for n in range(count)
    ]


def test_running_lines_leave_the_text_and_give_the_printed_number():
    pages = [
        [(60, 40, "Acme College Catalog"), *prose(subject), (300, 760, f"Page {n + 41} of 90")]
        for n, subject in enumerate(SUBJECTS)
    ]
    page = read(pages).documents[2]
    assert page.text == "\n".join(prose("comets"))
    assert "Acme" not in page.title
    assert page.details == {"page_label": "43", "running": "Acme College Catalog\nPage 43 of 90"}


def test_a_first_line_that_recurs_now_and_then_is_no_header():
    firsts = [first for subject in SUBJECTS for first in ("Credits: 3", subject, subject.title())]
    documents = read(
        [[(60, 60, first), (60, 72, "and so on"), *prose("eels")] for first in firsts]
    ).documents
    assert [page.text.split("\n")[0] for page in documents] == firsts


def test_pages_that_hold_one_same_line_keep_it():
    documents = read([[(60, 40, f"General education, part {n}")] for n in range(5)]).documents
    assert documents[3].text == "General education, part 3"


def test_headings_bookmarks_and_sections_that_run_on():
    pages = [
        [lambda pdf: pdf.start_section("Part one"), "# Core Curriculum", *prose("apples")],
        prose("bridges"),
        ["# Tuition", *prose("comets")],
    ]
    first, second, third = read(pages).documents
    assert (first.title, first.details["headings"]) == (
        "Part one · Core Curriculum",
        "Core Curriculum",
    )
    assert (second.title, second.section) == ("Core Curriculum…", "Part one")
    assert third.title == "Tuition"


def test_page_labels_of_the_file():
    def roman(pdf):
        pdf.set_page_label("r", label_start=3)

    assert read([[roman, *prose("eels")]]).documents[0].details["page_label"] == "iii"


@pytest.mark.parametrize("drawn", ["in order", "right first", "row by row"])
@pytest.mark.parametrize("gutter", [15, 90])
def test_two_columns_are_read_one_after_the_other(drawn, gutter):
    left, right = column(60, "left"), column(214 + gutter, "right")
    lines = {
        "in order": left + right,
        "right first": right + left,
        "row by row": [line for pair in zip(left, right, strict=True) for line in pair],
    }[drawn]
    text = read([lines]).documents[0].text
    assert text.split("\n") == [line[2] for line in left + right]


def test_a_table_keeps_its_rows():
    rows = [
        cell
        for n, subject in enumerate(SUBJECTS)
        for cell in [(60, TOP + STEP * n, f"Introduction to {subject}"), (400, TOP + STEP * n, "3")]
    ]
    assert read([rows]).documents[0].text.split("\n")[1] == "Introduction to bridges 3"


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(1, 4), st.integers(0, 20)), max_size=40))
def test_reading_order_loses_no_line(places):
    lines = [
        Line(f"{n:20}", 150 * x, 150 * (x + w) - 20, y, 10) for n, (x, w, y) in enumerate(places)
    ]
    assert sorted(in_reading_order(lines), key=lambda line: int(line.text)) == lines


@pytest.mark.parametrize(
    ("first", "second", "joined"),
    [
        ("the general require-", "ments are", "requirements are"),
        ("it is evidence-", "based work", "evidence-based work"),
        ("of the Anglo-", "Saxon world", "Anglo-Saxon world"),
        ("for first-", "and second years", "first- and second"),
        ("the whole course-", "work is due", "coursework is"),
    ],
)
def test_a_hyphen_at_a_lines_end_stays_only_where_it_belongs(first, second, joined):
    known = (60, 400, "Based on evidence, the course and its work make coursework.")
    page = [(60, TOP, first), (60, TOP + STEP, second), known]
    assert joined in read([page]).documents[0].text


def test_ligatures_become_letters_and_controls_are_disarmed():
    assert plain("o\ufb03ce \ufb02oor\xa0\x1b[2J \ud835\udc00") == "office floor ␛[2J \U0001d400"


def test_scans_are_told_from_blank_pages():
    reading = read([prose("eels"), [scan], [], [scan, (300, 760, "ACME0004")], [scan, *prose("x")]])
    assert [n for n, d in enumerate(reading.documents, 1) if d.text_is_missing] == [2, 4]
    assert reading.notes[0] == "scanned: pages 2, 4"
    assert reading.notes[1] == "no text (blank): page 3"


def test_short_and_damaged_files_are_named_and_the_rest_is_read_in_order():
    short = write_pdf("short.pdf", [prose("eels")] * 2)
    Path("cut.pdf").write_bytes(CATALOGS[0].read_bytes()[:500])
    paths = [short, Path("cut.pdf"), Path("gone.pdf"), *CATALOGS]
    first, cut, gone, *rest = read_pdfs(paths, min_pages=3, jobs=2)
    assert first.skipped == "set aside: 2 pages, fewer than 3"
    assert "damaged" in cut.problem
    assert gone.problem
    assert rest == [extract(PdfJob(path, path.name)) for path in CATALOGS]


def test_helpers_read_the_pages_that_the_files_own_reader_has_not_come_to(monkeypatch):
    path = write_pdf("long.pdf", [["# Eels", *prose(f"eel{n}")] for n in range(44)])
    job, read = PdfJob(path, path.name, shared=Path("shared")), []
    alone, real = extract(PdfJob(path, path.name)), sharing.read_page
    monkeypatch.setattr(sharing, "read_page", lambda pdf, n: read.append(n) or real(pdf, n))

    def on_page():
        if len(read) == 10:
            Path("shared/32.claim").touch()  # by a helper that then crashed
            help_to_extract(job, lambda: None)

    assert extract(job, on_page) == alone
    assert read[10:30] == [*range(40, 44), *range(24, 32), *range(16, 24)]
    assert sorted(read) == list(range(44))
    assert list(read_pdfs([path], jobs=2)) == [alone]


def test_files_that_were_begun_early_are_read_once(monkeypatch):
    names, real = [], pdf_pool._read_one
    monkeypatch.setattr(pdf_pool, "_read_one", lambda j, p: names.append(j.name) or real(j, p))
    with head_start(Path("new"), [str(CATALOGS[0].parent)], ReadOptions(), 1):
        outcomes = list(read_pdfs(sorted(CATALOGS)))
    assert names == [path.name for path in sorted(CATALOGS)]
    assert all(outcome.contents for outcome in outcomes)


def test_only_a_few_files_are_read_ahead():
    taken = []
    paths = (taken.append(n) or CATALOGS[0] for n in range(1000))
    with closing(read_pdfs(paths, jobs=1)) as outcomes:
        next(outcomes)
    assert len(taken) < 10


def test_a_typed_password_is_asked_for_again_and_then_tried_on_other_files():
    paths = [
        write_pdf(f"{n}.pdf", [prose("eels")], word) for n, word in enumerate(["a", "a", "", "b"])
    ]
    asked, answers = [], iter(["wrong", "a", None])

    def ask(path, again):
        asked.append((path.name, again))
        return next(answers)

    outcomes = list(read_pdfs(paths, ask_password=ask))
    assert asked == [("0.pdf", False), ("0.pdf", True), ("3.pdf", False)]
    assert [bool(outcome.contents) for outcome in outcomes] == [True, True, True, False]
    assert "locked" in outcomes[3].problem


FAULTY_WORKER = """
import os, time
from tartui.ingest.guard import worker
from tartui.ingest.pdf import pages
real = pages.extract
def extract(job, beat):
    if job.name == "crash.pdf":
        os._exit(11)
    if job.name == "hang.pdf":
        time.sleep(60)
    return real(job, beat)
pages.extract = extract
worker.serve()
"""


def test_a_file_that_hangs_or_crashes_the_extractor_costs_only_itself(monkeypatch):
    monkeypatch.setattr(pool, "_COMMAND", [sys.executable, "-c", FAULTY_WORKER])
    monkeypatch.setattr(pool, "SILENT_SECONDS", 2)
    paths = [Path("crash.pdf"), CATALOGS[0], Path("hang.pdf"), CATALOGS[1]]
    crash, one, hang, two = read_pdfs(paths)
    assert "crashed" in crash.problem
    assert "hung" in hang.problem
    assert len(one.contents.documents) == len(two.contents.documents) == 12


def test_a_reader_that_hangs_ends_without_its_parent():
    endless = partial(re.match, "(a+)+$"), "a" * 99 + "!", False  # no other thread gets a turn
    reader = subprocess.run(
        pool._COMMAND, input=pickle.dumps((0.05, *endless)), capture_output=True, timeout=30
    )
    assert reader.stderr.startswith(b"Timeout")


def test_bytes():
    assert read_pdf_bytes(CATALOGS[0].read_bytes(), "x.pdf").documents[1].id == "x.pdf#2"
    with pytest.raises(TartuiError, match="not a PDF"):
        read_pdf_bytes(b"hello", "x.pdf")


def test_a_dask_cluster_reads_the_same():
    from distributed import LocalCluster

    options = {"host": "127.0.0.1", "dashboard_address": None, "protocol": "tcp"}
    with LocalCluster(n_workers=1, threads_per_worker=2, processes=False, **options) as cluster:
        remote = list(read_pdfs(CATALOGS, scheduler=cluster.scheduler_address))
    assert remote == [extract(PdfJob(path, path.name)) for path in CATALOGS]


def test_real_columns_hyphens_and_labels(real_data):
    def pages(name):
        return extract(PdfJob(real_data / name, "x")).contents.documents

    text = pages("formats/pdf/latex_multicolumn.pdf")[0].text
    assert "Lorem ipsum dolor sit amet, consectetuer adipiscing elit. Ut purus" in text
    page = pages("catalogs/alma_2018.pdf")[16]
    assert page.details["page_label"] == "15"
    assert "General Education Goals" in page.details["headings"]
