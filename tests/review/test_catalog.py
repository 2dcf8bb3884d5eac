"""The page-level workflow, from the phases to the exports."""

import csv
import shutil
from itertools import groupby
from pathlib import Path

import pytest
from conftest import SAMPLES
from pdfs import prose, scan, write_pdf
from pypdf import PdfReader
from servers import confine, serving

from tartui.model.document import Decision, Origin
from tartui.review.classify import classifying, record

CATALOGS, LABELS = SAMPLES / "catalogs", SAMPLES / "catalog_labels.csv"
HARBOR, INSTITUTE, VALLEY = sorted(CATALOGS.glob("*.pdf"))
with LABELS.open() as labels:
    RELEVANT = {f"{row['file']}#{row['page']}" for row in csv.DictReader(labels)}


def answer(review, rows):
    for row in rows:
        relevant = review.project.document(row).id in RELEVANT
        review.decide(row, Decision.RELEVANT if relevant else Decision.IRRELEVANT)


def classify_rest(review):
    record(review, classification := classifying(review)())
    return classification


def read_csv(name):
    with Path(name).open(encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


@pytest.fixture
def trained(reviews):
    """Two catalogs are read, and a third has been added since."""
    review = reviews(HARBOR, VALLEY)
    review.describe(keywords="general education")
    answer(review, range(24))
    return reviews(INSTITUTE)


def test_the_phases_come_in_order_and_survive_a_restart(reviews):
    review = reviews(CATALOGS)
    review.describe(keywords='"general education", core curriculum')
    review.configure(protocol="phases")
    shown = []
    while not shown or not shown[-1].finished:
        review = reviews()
        shown.append(review.open_batch())
        answer(review, [] if shown[-1].finished else shown[-1].members)
    phases = [phase for phase, _ in groupby(batch.state["phase"] for batch in shown)]
    assert (phases[0], phases[1], *phases[-2:]) == (1, 2, 3, 4)
    for batch in shown[:2]:
        assert batch.phase.startswith("keyword hits")
        for row, origin in batch.members.items():
            text = review.project.document(row).text.lower()
            assert "general education" in text or "core curriculum" in text
            assert origin is Origin.SEARCHED
    assert review.progress().relevant == len(RELEVANT)
    assert review.progress().unread


def test_a_trained_project_classifies_a_new_file(trained, tartui):
    assert tartui("classify", "p", "--dry-run", "--json").json["recorded"] is False
    trained.sync()
    assert not trained.ledger.machine_rows()

    accepted = set(tartui("classify", "p", "--json").json["relevant"])
    assert {name for name in RELEVANT if "institute" in name} <= accepted
    assert len(accepted) <= 5
    assert tartui("status", "p", "--json").json["read"] == 24
    first = tartui("files", "p", "--json").json["files"][0]
    assert (first["file"], first["read"], first["relevant"]) == (INSTITUTE.name, 0, [])
    assert {3, 4, 5} <= set(first["machine_relevant"])
    assert "nothing found yet in 1" in tartui("files", "p").out

    assert tartui("classify", "p", "--undo", "--json").json["withdrawn"] == 12
    assert tartui("files", "p", "--json").json["files"][0]["machine_relevant"] == []


def test_one_undo_takes_a_classification_back_and_scans_are_never_decided(trained, reviews):
    review = reviews(write_pdf("scan.pdf", [[scan]]))
    assert classify_rest(review).unreadable.tolist() == [36]
    assert sorted(review.ledger.machine_rows()) == list(range(24, 36))
    review.undo()
    assert not review.ledger.machine_rows()
    assert review.tally.read == 24


def test_classifying_needs_a_find(reviews, tartui):
    reviews(VALLEY)
    assert "Label a relevant document first" in tartui("classify", "p").err


def test_other_wordings_are_suggested(trained, tartui):
    phrases = [phrase["text"] for phrase in tartui("phrases", "p", "--json").json["phrases"]]
    assert "core curriculum" in phrases
    assert "general education" not in phrases


def test_pages_as_a_pdf_and_as_ranges(trained, tartui):
    classify_rest(trained)
    assert tartui("export", "p", "-o", "out.pdf").code == 0
    pdf = PdfReader("out.pdf")
    sources = pdf.outline[::2]
    assert [mark.title for mark in sources] == [HARBOR.name, VALLEY.name, INSTITUTE.name]
    assert [pdf.get_destination_page_number(mark) for mark in sources] == [0, 2, 4]
    assert "General Education Requirements" in pdf.pages[2].extract_text()
    assert "machine decision" in pdf.outline[5][0].title

    assert tartui("export", "p", "-o", "out.csv", "--ranges").code == 0
    harbor, valley, *institute = read_csv("out.csv")
    assert (harbor["first_page"], harbor["last_page"], harbor["pages"]) == ("6", "7", "2")
    assert (valley["file"], valley["decided_by"]) == (VALLEY.name, "reviewer")
    assert {row["decided_by"] for row in institute} == {"machine"}


def test_a_source_that_moved_is_found_and_one_that_changed_is_refused(reviews, tartui):
    Path("old").mkdir()
    reviews(Path(shutil.copy(VALLEY, "old/a.pdf"))).decide(4, Decision.RELEVANT)
    Path("old/a.pdf").rename("a.pdf")
    assert tartui("export", "p", "-o", "out.pdf").code == 0
    shutil.copy(HARBOR, "a.pdf")
    assert "changed since it was added" in tartui("export", "p", "-o", "out.pdf").err
    assert "Breadth" not in PdfReader("out.pdf").pages[0].extract_text()


def test_a_pdf_without_relevant_pages_says_so(reviews, tartui):
    reviews(write_pdf("a.pdf", [prose("eels")]))
    assert "no page is labelled relevant yet" in tartui("export", "p", "-o", "out.pdf").err
    assert "no PDF pages" in tartui("export", "p", "-o", "out.pdf", "--only", "maybe").err


def test_a_locked_source_needs_its_password(reviews, tartui):
    tartui("add", "p", write_pdf("a.pdf", [prose("eels")], "word"), "--password", "word")
    reviews().decide(0, Decision.RELEVANT)
    assert "--password" in tartui("export", "p", "-o", "out.pdf").err
    assert "have none" in tartui("export", "p", "-o", "out.pdf", "--password", "word").err
    assert "eels" in PdfReader("out.pdf").pages[0].extract_text()


def test_a_scan_is_named_until_ocr_has_given_it_text(reviews, tartui):
    reviews(write_pdf("a.pdf", [prose("eels"), [scan]])).decide(0, Decision.RELEVANT)
    assert tartui("files", "p", "--json").json["files"][0]["unread_image_only"] == [2]
    assert "OCR" in tartui("status", "p").out
    reviews(write_pdf("a.pdf", [prose("eels"), [scan, *prose("ferns")]]))
    assert "OCR" not in tartui("files", "p").out
    assert tartui("export", "p", "-o", "out.pdf").code == 0


def test_the_same_page_in_two_files_is_no_duplicate(reviews):
    same = ["# General Education", *prose("the courses that every student takes", 10)]
    review = reviews(write_pdf("a.pdf", [same, prose("eels")]), write_pdf("b.pdf", [same]))
    assert review.tally.size == 3


def test_a_list_of_urls(tartui, monkeypatch):
    monkeypatch.setattr("tartui.web.download.DELAY", 0)
    with serving() as site:
        confine(monkeypatch, site)
        short = write_pdf("s.pdf", [prose("eels")]).read_bytes()
        site.pages |= {"/a.pdf": VALLEY.read_bytes(), "/short.pdf": short}
        Path("urls.txt").write_text(
            "\n".join(f"{site.url}/{n}.pdf" for n in ("a", "short", "x")), encoding="utf-8"
        )
        said = tartui("add", "p", "urls.txt", "--min-pages", 5).err
    assert "short.pdf: set aside" in said
    assert "x.pdf: the server answered 404" in said
    assert tartui("files", "p", "--json").json["files"][0]["pages"] == 12


def test_simulate_review_compares_the_papers_methods(tartui):
    command = ("simulate", "review", CATALOGS, "--labels", LABELS, "--query", "general education")
    methods = {m["method"]: m for m in tartui(*command, "--json").json["methods"]}
    assert len(methods) == 5
    for method in methods.values():
        assert method["hits"] + method["misses"] == 7
        assert method["false_alarms"] + method["correct_rejections"] == 29
    assert methods["single words"]["false_alarms"] > methods["word pairs"]["false_alarms"]
    assert methods["continuous learning, default ranker"]["hits"] > methods["word pairs"]["hits"]
    assert methods["naive Bayes, trained once"]["labels"] == 24
    assert "Correct rejections" in tartui(*command).out


def test_real_catalogs_need_under_50_pages(real_data, tartui):
    folder = real_data / "catalogs"
    query = "general education requirements core curriculum"
    options = ("--labels", folder / "labels.csv", "--query", query, "--json")
    (run,) = tartui("simulate", "review", folder, *options).json["runs"]
    assert run["found_at"][20] <= 50
