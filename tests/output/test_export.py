import csv
import errno
import re
import threading
from pathlib import Path
from zipfile import ZipFile

import pytest
import rispy
from conftest import read_jsonl, write_csv
from screens import running

from tartui.model.document import Decision, Origin
from tartui.model.errors import TartuiError
from tartui.model.stage import Stage
from tartui.review.live import Review
from tartui.store.project import Project
from tartui.workspace.exporting import export_review


def test_jsonl_holds_every_record_with_its_review(tartui, review):
    review.decide(5, Decision.RELEVANT)
    review.annotate(5, "pilot", ["small", "small", " old "])
    review.decide(2, Decision.IRRELEVANT)
    review.decide(7, Decision.MAYBE)
    tartui("export", "p", "-o", "out.jsonl")
    records = read_jsonl("out.jsonl")
    expected = {"id": "6", "label": 1, "note": "pilot", "tags": ["small", "old"], "rank": 1}
    assert expected.items() <= records[5].items()
    assert records[5]["time"].endswith("+00:00")
    assert [(records[n]["label"], records[n]["rank"]) for n in (2, 7)] == [(0, 2), (None, 3)]
    queue = sorted(records, key=lambda record: record["rank"])[3:]
    assert [r["rank"] for r in queue] == list(range(4, 161))
    assert [r["score"] for r in queue] == sorted((r["score"] for r in queue), reverse=True)
    for only, count in (("relevant", 1), ("maybe", 1), ("unread", 157)):
        assert (
            tartui("export", "p", "-o", "o.csv", "--only", only, "--json").json["records"] == count
        )


def test_with_nothing_to_rank_by_the_unread_stay_in_order_and_no_features_are_built(tartui, review):
    review.decide(2, Decision.IRRELEVANT)
    cached = set(Path("p.tartui.cache").iterdir())
    tartui("export", "p", "-o", "out.jsonl")
    assert [r["rank"] for r in read_jsonl("out.jsonl")] == [2, 3, 1, *range(4, 161)]
    assert set(Path("p.tartui.cache").iterdir()) == cached
    review.describe(keywords=review.document(99).title)
    tartui("export", "p", "-o", "out.jsonl")
    assert read_jsonl("out.jsonl")[99]["rank"] < 50


def test_a_large_review_is_scored_only_while_something_is_unread(tartui, review, monkeypatch):
    monkeypatch.setattr("tartui.output.review_columns._SCORED_ANYWAY", 100)
    review.decide_many({0: Decision.RELEVANT} | dict.fromkeys(range(1, 159), Decision.IRRELEVANT))
    tartui("export", "p", "-o", "out.jsonl")
    assert None not in {record["score"] for record in read_jsonl("out.jsonl")}
    review.decide(159, Decision.IRRELEVANT)
    tartui("export", "p", "-o", "out.jsonl")
    found = [(record["rank"], record["score"]) for record in read_jsonl("out.jsonl")]
    assert found == [(rank, None) for rank in range(1, 161)]


def test_csv_keeps_original_columns_and_runs_no_formula(tartui, reviews):
    rows = [("Title", "Abstract", "=head", "score"), ("=1+1", "@SUM(A1)", "-2+3", "-1.5")]
    reviews(write_csv("a.csv", rows)).annotate(0, "+cmd", ["=tag"])
    tartui("export", "p", "-o", "out.csv")
    (row,) = csv.DictReader(Path("out.csv").read_text("utf-8-sig").splitlines())
    cells = [
        row[name] for name in ("title", "Abstract", "'=head", "original_score", "note", "tags")
    ]
    assert cells == ["'=1+1", "'@SUM(A1)", "'-2+3", "-1.5", "'+cmd", "'=tag"]


def test_an_export_can_be_added_to_a_new_project(tartui, review):
    review.decide(5, Decision.RELEVANT)
    tartui("export", "p", "-o", "out.csv")
    tartui("add", "q", "out.csv")
    assert tartui("status", "q", "--json").json["relevant"] == 1


@pytest.mark.parametrize("target", ["unlabelled.csv", "./p.tartui", "link.csv", "moved.csv"])
def test_an_export_never_overwrites_an_input_or_the_project(tartui, review, target):
    Path("link.csv").hardlink_to("p.tartui")
    Path("moved.csv").write_bytes(Path("unlabelled.csv").read_bytes())
    before = Path(target).read_bytes()
    outcome = tartui("export", "p", "-o", target)
    assert outcome.code == 1
    assert "an input or the project" in outcome.err
    assert Path(target).read_bytes() == before


def test_bad_destinations_are_named(tartui, review):
    assert "must end in .csv" in tartui("export", "p", "-o", "out.doc").err
    assert "no such folder" in tartui("export", "p", "-o", "gone/out.csv").err
    assert "no topic 'typo'" in tartui("export", "p", "-o", "out.csv", "--topic", "typo").err


NOTE = '=SUM(A1)\n\n  second  line, "quoted" <b>&amp;\nER  - \nASReview_irrelevant _x000D_ 肺'
AWKWARD = ["=1+1", "+plus", "-minus", "@at", "'=guarded", "'quoted", "<r>rich</r>", "plain"]


def review_of(name):
    return [
        (r["id"], r["title"], r["text"], r["decision"], r["note"], r["tags"], r["duplicate_of"])
        for r in read_jsonl(name)
    ]


@pytest.fixture
def awkward(reviews):
    rows = [(f"k{n}", title, f"{title} text {n}", "") for n, title in enumerate(AWKWARD)]
    rows[6] = ("k6", "Rich", "text", "")
    copies = [(name, "Same paper", text, "10.1/c") for name, text in (("c1", ""), ("c2", "Words"))]
    review = reviews(write_csv("a.csv", [("id", "title", "abstract", "doi"), *rows, *copies]))
    for row, decision in zip(
        (0, 1, 2, 9), (*Stage.SCREENING.decisions, Decision.RELEVANT), strict=True
    ):
        review.decide(row, decision)
    review.annotate(0, NOTE, ["-tag", "two words"])
    for row, note in enumerate(AWKWARD[1:], 1):
        review.annotate(row, note, [])
    review.decide_many({5: Decision.RELEVANT}, Origin.MACHINE)
    return review


@pytest.mark.parametrize("suffix", ["csv", "tsv", "xlsx", "jsonl", "ris"])
def test_a_round_trip_keeps_text_labels_notes_and_groups(tartui, awkward, suffix):
    tartui("export", "p", "-o", "before.jsonl")
    for source, target in ("pq", "qr"):
        assert tartui("export", source, "-o", f"{target}.{suffix}").code == 0
        assert tartui("add", target, f"{target}.{suffix}").code == 0
    tartui("export", "r", "-o", "after.jsonl")
    assert review_of("after.jsonl") == review_of("before.jsonl")
    assert review_of("after.jsonl")[0][3:6] == ("relevant", NOTE, ["-tag", "two words"])


def test_a_duplicate_shares_its_label_and_can_be_left_out(tartui, awkward):
    tartui("export", "p", "-o", "out.jsonl", "--only", "relevant")
    found = [(r["id"], r["label"], r["duplicate_of"]) for r in read_jsonl("out.jsonl")]
    assert found == [("k0", 1, None), ("c1", 1, "c2"), ("c2", 1, None)]
    assert tartui("export", "p", "-o", "out.ris", "--no-duplicates", "--json").json["records"] == 9


def test_a_machine_decision_is_no_label(tartui, awkward):
    tartui("export", "p", "-o", "out.jsonl", "--only", "machine-relevant")
    (record,) = read_jsonl("out.jsonl")
    assert (record["label"], record["decision"]) == (None, None)
    assert record["machine_decision"] == "relevant"
    tartui("export", "p", "-o", "out.ris", "--only", "machine-relevant")
    (entry,) = rispy.loads(Path("out.ris").read_text("utf-8-sig"))
    assert (entry["notes"][0], entry["label"]) == ("ASReview_not_seen", "tartui:machine-relevant")


def test_the_team_view_is_the_default(tartui, review, reviews):
    reviews(reviewer="ada").decide(0, Decision.RELEVANT)
    reviews(reviewer="per").decide_many({0: Decision.IRRELEVANT, 1: Decision.RELEVANT})
    for options, expected in (
        ((), ["maybe", "relevant"]),
        (("--reviewer", "Ada"), ["relevant", None]),
    ):
        tartui("export", "p", "-o", "out.jsonl", *options)
        assert [record["decision"] for record in read_jsonl("out.jsonl")[:2]] == expected
    assert "no reviewer 'eda'" in tartui("export", "p", "-o", "out.csv", "--reviewer", "eda").err


def test_ris_keeps_unknown_tags_and_replaces_an_earlier_review(tartui, reviews):
    tags = ["TY  - CHAP", "TI  - Alpha", "AU  - A, B", "AU  - C, D", "N1  - mine", "ZZ  - custom"]
    Path("a.ris").write_text("\n".join([*tags, "ER  - "]), encoding="utf-8")
    review = reviews("a.ris")
    review.decide(0, Decision.RELEVANT)
    review.annotate(0, "stale", ["stale"])
    tartui("export", "p", "-o", "first.ris")
    tartui("add", "q", "first.ris")
    with Project(Path("q.tartui")) as project:
        Review(project).decide(0, Decision.IRRELEVANT)
        Review(project).annotate(0, "fresh", ["tag"])
    tartui("export", "q", "-o", "second.ris")
    text = Path("second.ris").read_text("utf-8-sig")
    ours = ["N1  - ASReview_irrelevant", "RN  - fresh", "KW  - tag", "C8  - tartui rank 1"]
    assert all(text.split("\n").count(line) == 1 for line in (*tags, *ours))
    assert not any(old in text for old in ("stale", "_relevant", ":relevant"))


def test_ris_from_a_table_has_a_citation_and_the_other_columns(tartui, reviews):
    header = ("Title", "Authors", "Year", "Journal", "Pages", "DOI", "Grant")
    reviews(
        write_csv("a.csv", [header, ("Alpha", "Lind P, Roe J", 2016, "Care", "5-9", "10.1/a", "G")])
    )
    tartui("export", "p", "-o", "out.ris")
    (entry,) = rispy.loads(Path("out.ris").read_text("utf-8-sig"))
    expected = {"authors": ["Lind P", "Roe J"], "year": "2016", "secondary_title": "Care"}
    assert expected.items() <= entry.items()
    assert (entry["start_page"], entry["end_page"], entry["doi"]) == ("5", "9", "10.1/a")
    assert '"Grant": "G"' in entry["notes"][-1]


def test_tables_avoid_what_asreview_refuses_or_misreads(tartui, reviews):
    one = write_csv(
        "a.csv",
        [("title", "summary", "included", "Year", "DOI"), ("A", "x", 1, "in press", "10.1/a")],
    )
    other = write_csv("b.csv", [("title", "abstract", "year", "doi"), ("B", "y", 2016, "10.1/b")])
    reviews(one, other)
    tartui("export", "p", "-o", "out.csv")
    rows = list(csv.DictReader(Path("out.csv").read_text("utf-8-sig").splitlines()))
    names = [name.lower() for name in rows[0]]
    assert len(set(names)) == len(names)
    assert not {"included", "duplicate_of"} & set(names)
    cells = [[row[name] for name in ("abstract", "year", "original_Year", "DOI")] for row in rows]
    assert cells == [["x", "", "in press", "10.1/a"], ["y", "2016", "", "10.1/b"]]


def test_a_workbook_continues_past_its_limits_and_holds_no_formula(tartui, reviews, monkeypatch):
    monkeypatch.setattr("tartui.output.writers.workbook.ROW_LIMIT", 3)
    texts = ["=1+1", "long text 😀 " * 6000 + "end", "{=A1}", "word " * 7000 + "end", "last"]
    reviews(
        write_csv("a.csv", [("title", "abstract"), *((f"T{n}", t) for n, t in enumerate(texts))])
    )
    tartui("export", "p", "-o", "out.xlsx")
    with ZipFile("out.xlsx") as archive:
        sheets = [archive.read(name) for name in archive.namelist() if "worksheets/sheet" in name]
    assert len(sheets) == 3
    assert not any(b"<f" in sheet for sheet in sheets)
    cells = [cell.decode() for sheet in sheets for cell in re.findall(rb"<t[^>]*>([^<]*)", sheet)]
    assert max(len(cell.encode("utf-16-le")) for cell in cells) <= 2 * 32_767
    tartui("add", "q", "out.xlsx")
    tartui("export", "q", "-o", "out.jsonl")
    assert [record["text"] for record in read_jsonl("out.jsonl")] == texts


@pytest.mark.parametrize("name", ["out.csv", "out.xlsx", "out.ris"])
def test_a_failed_export_leaves_the_earlier_file_alone(review, name):
    Path(name).write_text("earlier", encoding="utf-8")
    review.ranking()
    before = set(Path().iterdir())

    def fail(done, total):
        raise OSError(errno.ENOSPC, "No space left on device")

    with pytest.raises(TartuiError, match="cannot be written"):
        export_review(review, Path(name), on_progress=fail)
    assert (Path(name).read_text(encoding="utf-8"), set(Path().iterdir())) == ("earlier", before)


async def test_the_dialog_writes_on_another_thread_and_reports_problems(review, monkeypatch):
    threads = []

    def export(*arguments, **options):
        threads.append(threading.current_thread())
        return export_review(*arguments, **options)

    monkeypatch.setattr("tartui.ui.dialogs.export.export_review", export)
    async with running(review) as app:
        await app.press("y", "x", *"a.doc", "enter")
        assert "must end in" in app.text
        await app.press("ctrl+u", *"a.jsonl", "down", "enter")
        assert "Wrote 1 record" in app.text
    assert [record["label"] for record in read_jsonl("a.jsonl")] == [1]
    assert threading.main_thread() not in threads


def test_json_lines_keep_the_text_as_it_came_and_where_from(tartui, reviews):
    reviews(write_csv("a.csv", [("title", "abstract"), ("<i>E. coli</i>", "<p>In vivo</p>")]))
    tartui("export", "p", "-o", "first.jsonl")
    tartui("add", "q", "first.jsonl")
    tartui("export", "q", "-o", "second.jsonl")
    for name in ("first.jsonl", "second.jsonl"):
        (record,) = read_jsonl(name)
        assert (record["title"], record["original_title"]) == ("E. coli", "<i>E. coli</i>")
        assert (record["text"], record["original_text"]) == ("In vivo", "<p>In vivo</p>")
        assert Path(record["source_path"]).samefile("a.csv")
