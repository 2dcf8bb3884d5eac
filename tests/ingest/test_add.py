import csv
import shutil
from pathlib import Path

import pytest
from conftest import SAMPLES, SCREENING, read_jsonl, write_csv
from fpdf import FPDF

from tartui.ingest.adding.importer import import_files
from tartui.model.document import Decision
from tartui.model.read_options import ReadOptions
from tartui.store.project import Project

CATALOG = SAMPLES / "catalogs" / "sample_valley_college.pdf"


def exported(tartui, project="p"):
    Path("out.jsonl").unlink(missing_ok=True)
    assert tartui("export", project, "-o", "out.jsonl").code == 0
    return read_jsonl("out.jsonl")


def test_pdfs_become_pages(tartui):
    assert tartui("add", "p", SAMPLES / "catalogs", "--json").json["added"] == 36
    page = exported(tartui)[-8]
    assert (page["id"], page["file"], page["page"]) == (f"{CATALOG.name}#5", CATALOG.name, 5)
    assert "general education" in page["text"].lower()


def test_pdfs_read_in_several_processes_come_out_the_same(tartui, monkeypatch):
    tartui("add", "one", SAMPLES / "catalogs")
    monkeypatch.setattr("tartui.cli.importing.JOBS", 2)
    tartui("add", "two", SAMPLES / "catalogs")
    assert exported(tartui, "one") == exported(tartui, "two")


def test_a_locked_pdf_asks_for_its_password_and_blank_pages_are_reported(tartui):
    pdf = FPDF()
    pdf.add_page()
    pdf.set_encryption("owner", "secret")
    pdf.output("locked.pdf")
    assert "--password" in tartui("add", "p", "locked.pdf").err
    assert "no text (blank" in tartui("add", "p", "locked.pdf", "--password", "secret").err


def test_a_bad_file_in_a_folder_does_not_stop_the_rest(tartui):
    Path("in").mkdir()
    shutil.copy(CATALOG, "in/good.PDF")
    Path("in/cut.pdf").write_bytes(CATALOG.read_bytes()[:500])
    Path("in/photo.jpg").write_bytes(b"x")
    outcome = tartui("add", "p", "in", "--json")
    assert outcome.json["added"] == 12
    assert "cut.pdf: damaged" in outcome.err
    assert "photo.jpg: damaged" in outcome.err


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("gone.csv", None, "no such file"),
        ("empty.csv", b"", "empty"),
        ("text.pdf", b"hello", "not a PDF"),
        ("sheet.xlsx", b"PK", "not really a .xlsx"),
    ],
)
def test_a_bad_file_gets_one_message_and_leaves_no_project(tartui, name, content, cause):
    if content is not None:
        Path(name).write_bytes(content)
    for command in (["add", "p", name], ["review", name]):
        outcome = tartui(*command)
        assert (outcome.code, outcome.err.count("\n")) == (1, 1)
        assert name in outcome.err
        assert cause in outcome.err
    assert not list(Path().glob("*.tartui"))


def test_clashing_ids_are_resolved(tartui):
    write_csv("a.csv", [("id", "title"), ("", "A"), ("1", "B"), ("1", "C")])
    write_csv("b.csv", [("id", "title"), ("1", "D"), ("9", "E")])
    tartui("add", "p", "a.csv", "b.csv")
    records = exported(tartui)
    assert [r["id"] for r in records] == ["a.csv#1", "1", "a.csv#1~2", "b.csv#1", "9"]
    assert [r["original_id"] for r in records] == ["", "1", "1", "1", "9"]


def test_adding_a_file_again_adds_nothing(tartui):
    write_csv("a.csv", [("title",), ("A",), ("A",), ("B",)])
    assert tartui("add", "p", "a.csv", "--json").json["added"] == 3
    assert tartui("add", "p", "a.csv", "--json").json["added"] == 0
    assert [r["title"] for r in exported(tartui)] == ["A", "A", "B"]


def test_labels_become_prior_decisions(tartui):
    tartui("add", "p", SCREENING)
    status = tartui("status", "p", "--json").json
    assert (status["read"], status["relevant"]) == (160, 22)


def test_a_files_label_never_overrules_the_reviewer(tartui, reviews):
    write_csv("a.csv", [("title", "label"), ("A", ""), ("B", "")])
    reviews("a.csv").decide(0, "relevant")
    write_csv("a.csv", [("title", "label"), ("A", "0"), ("B", "0")])
    assert "1 label unused" in tartui("add", "p", "a.csv").err
    assert [r["label"] for r in exported(tartui)] == [1, 0]


def test_review_starts_afresh_on_a_fully_labelled_file_and_resumes(tartui):
    assert "starts afresh" in tartui("review", SCREENING).err
    assert "Resuming screening.tartui" in tartui("review", SCREENING).err
    records = exported(tartui, "screening")
    assert len(records) == 160
    assert {r["label"] for r in records} == {None}
    assert sum(r["original_label"] == "1" for r in records) == 22


def test_review_keeps_the_labels_of_a_partly_labelled_file(tartui):
    write_csv("a.csv", [("title", "label"), ("A", "1"), ("B", "")])
    tartui("review", "a.csv")
    assert [r["label"] for r in exported(tartui, "a")] == [1, None]


def test_review_does_not_mix_two_files_of_one_name(tartui):
    Path("other").mkdir()
    tartui("review", write_csv("a.csv", [("title",), ("A",)]))
    outcome = tartui("review", write_csv("other/a.csv", [("title",), ("B",)]))
    assert "made from other files" in outcome.err
    assert len(exported(tartui, "a")) == 1


def test_an_export_inside_the_folder_is_not_read_back(tartui):
    Path("in").mkdir()
    write_csv("in/a.csv", [("title",), ("A",)])
    tartui("add", "p", "in")
    tartui("export", "p", "-o", "in/labels.csv")
    assert tartui("add", "p", "in", "--json").json["documents"] == 1


def test_a_linked_folder_is_not_passed_over_in_silence(tartui):
    Path("in").mkdir()
    write_csv("in/a.csv", [("title",), ("A",)])
    try:
        Path("in/more").symlink_to(SAMPLES, target_is_directory=True)
    except OSError:
        pytest.skip("Windows lets few users make links")
    assert "a link to a folder" in tartui("add", "p", "in", "--json").json["files"][0]["skipped"]


def test_the_account_says_what_became_of_each_record(tartui):
    rows = [("title", "abstract", "doi"), ("A paper", "a", "10.1/a"), ("A paper", "", "10.1/a")]
    write_csv("a.csv", [("My search",), *rows])
    outcome = tartui("add", "p", "a.csv", "--json")
    (file,) = outcome.json["files"]
    assert [file[name] for name in ("read", "without_text", "added", "merged")] == [2, 1, 2, 1]
    assert file["skipped_lines"] == [{"line": 1, "reason": "above the header"}]
    assert "2 records, 1 without text, 1 merged with a duplicate" in outcome.err


@pytest.fixture
def small_batches(monkeypatch):
    for module in ("spool", "adding.waiting"):
        monkeypatch.setattr(f"tartui.ingest.{module}.BATCH_WEIGHT", 3000)
    rows = [("" if n < 20 else 40 - n, f"Title {n}", n % 2) for n in range(40)]
    write_csv("a.csv", [("id", "title", "label"), *rows])


def states(tartui, project):
    return [(r["id"], r["title"], r["label"]) for r in exported(tartui, project)]


def test_an_interrupted_import_resumes_and_lets_others_write_meanwhile(tartui, small_batches):
    def interrupt(stage, done, total):
        if stage.startswith("Storing") and done > 10:
            with Project(Path("p.tartui")) as other, other.database.writing():
                assert 10 < other.count() < 40
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        import_files(Path("p.tartui"), [Path("a.csv")], ReadOptions(), on_step=interrupt)
    assert "Only part of a.csv" in tartui("review", "p").err
    assert "already in the project" in tartui("add", "p", "a.csv").err
    assert "already added" in tartui("add", "p", "a.csv").err
    assert "Only part" not in tartui("review", "p").err
    tartui("add", "whole", "a.csv")
    assert states(tartui, "p") == states(tartui, "whole")
    assert states(tartui, "p")[-1] == ("1", "Title 39", 1)


def test_a_file_that_turns_out_broken_adds_nothing(tartui, small_batches):
    Path("a.csv").write_bytes(Path("a.csv").read_bytes() + b'9,"cut')
    outcome = tartui("add", "p", "a.csv", write_csv("b.csv", [("title",), ("B",)]))
    assert outcome.code == 1
    assert len(exported(tartui)) == 1


def test_review_adds_nothing_if_a_later_file_is_bad(tartui, small_batches):
    write_csv("b.csv", [("title",), *[(f"T{n}",) for n in range(40)]])
    assert tartui("review", "b.csv", write_csv("c.csv", [("x", "y"), (1, 2)])).code == 1
    assert not Path("b.tartui").exists()


def test_imported_labels_keep_their_reading_order_and_notes(tartui):
    header = ("title", "asreview_label", "asreview_time", "asreview_note")
    write_csv("a.csv", [header, ("A", 1, 30, ""), ("B", 0, 10, "why"), ("C", 1, 20, "")])
    tartui("add", "p", "a.csv")
    assert [(r["rank"], r["note"]) for r in exported(tartui)] == [(3, ""), (1, "why"), (2, "")]


def test_an_export_labelled_in_a_spreadsheet_labels_the_same_documents(tartui):
    tartui("add", "p", write_csv("a.csv", [("title",), ("A",), ("B",)]))
    tartui("export", "p", "-o", "out.csv")
    with Path("out.csv").open(encoding="utf-8-sig", newline="") as file:
        header, first, second = csv.reader(file)
    second[header.index("label")] = "1"
    assert (
        tartui("add", "p", write_csv("b.csv", [header, first, second]), "--json").json["added"] == 0
    )
    assert [r["label"] for r in exported(tartui)] == [None, 1]


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "jsonl", "ris"])
def test_an_export_reads_back_with_its_labels_notes_tags_and_order(tartui, reviews, suffix):
    review = reviews(write_csv("a.csv", [("title",), ("=A",), ("B",), ("C",), ("D",)]))
    for row, decision in [(2, "maybe"), (0, "relevant"), (1, "irrelevant")]:
        review.decide(row, Decision(decision))
    review.annotate(0, '=1+1 "é"\n<b>two</b>', ["x y", "z"])
    tartui("export", "p", "-o", f"back.{suffix}")
    tartui("add", "q", f"back.{suffix}")
    keys = ("id", "title", "decision", "note", "tags", "rank")
    before, after = ([[r[key] for key in keys] for r in exported(tartui, name)] for name in "pq")
    assert after == before
    assert after[0][2:] == ["relevant", '=1+1 "é"\n<b>two</b>', ["x y", "z"], 2]


def test_nothing_that_tartui_wrote_into_the_folder_is_read_back(tartui, reviews):
    Path("in").mkdir()
    shutil.copy(CATALOG, "in")
    reviews("in").decide(4, Decision.RELEVANT)
    tartui("add", "news", SAMPLES / "news.csv")
    for command in (
        ["export", "p", "-o", "in/pages.pdf"],
        ["report", "p", "-o", "in/report.html"],
        ["compare", "p", "--text", "general education", "-o", "in/matches.csv"],
        *(["newsletter", "news", "-o", f"in/letter.{suffix}"] for suffix in ("md", "html", "eml")),
    ):
        assert tartui(*command).code == 0
    files = tartui("add", "q", "in", "--json").json["files"]
    assert ["by tartui" in (file["skipped"] or "") for file in files] == [True] * 6 + [False]
