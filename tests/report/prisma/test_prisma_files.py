"""The diagram, the Word file and the methods paragraph, as a reviewer gets them."""

import zipfile
from itertools import combinations
from pathlib import Path

import docx
import pytest
from conftest import SAMPLES, read_jsonl, write_csv
from fpdf.fonts import CORE_FONTS_CHARWIDTHS
from lxml import etree, html
from pdfs import prose, write_pdf
from screens import running

from tartui import api
from tartui.model.document import Decision, Origin
from tartui.report.facts import Facts
from tartui.report.prisma.layout import FONT_SIZE, PADDING, lay_out
from tartui.report.prisma.typesetting import width_of, wrapped
from tartui.review.systematic.studies import link_reports

NASTY = "<b>&amp;</w:t> {{ 7 * 7 }} ]]>"


def search(name, numbers, **details):
    rows = [(f"p{n}", f"Paper {n}", f"Text {n}", f"10.1000/p{n}", "Lee, A", 2020) for n in numbers]
    header = ("id", "title", "abstract", "doi", "authors", "year")
    path = write_csv(f"{len(list(Path().glob('*.csv')))}.csv", [header, *rows])
    api.add("p", path, database=name, **details)


def label(decisions, stage="screening", **options):
    """A decision that is none of the known words is a reason to exclude."""
    with api.open_review("p", stage=stage, **options) as review:
        for number, decision in decisions.items():
            known = decision in (True, False, "maybe", "unavailable")
            review.label(f"p{number}", known and decision, reason=None if known else decision)


def drawn():
    api.report("p", "out.svg")
    return " ".join(etree.parse("out.svg").xpath("//*[local-name()='text']/text()"))


def shape_texts(name):
    with zipfile.ZipFile(name) as archive:
        assert not [part for part in archive.namelist() if part.startswith("word/media")]
        tree = etree.fromstring(archive.read("word/document.xml"))
    texts = tree.xpath("//*[local-name()='txbxContent']//*[local-name()='t']/text()")
    return " ".join(" ".join(texts).split())


@pytest.fixture
def finished():
    search("PubMed", range(6), search_date="2024-03-12", search_string="eels[tiab]\nAND ferns")
    search("ICTRP", range(5, 8), kind="register")
    label({0: True, 1: True, 2: "maybe", 3: True, 4: True, 5: False, 6: False, 7: "Animals"})
    label({0: True, 1: True, 2: "Wrong design", 3: "unavailable", 4: True}, "full-text")


def test_a_new_review_has_the_standard_boxes(finished, reviews, tartui):
    link_reports(reviews().project, [0, 1])
    expected = {
        "identified": {"PubMed": 6, "ICTRP": 3}, "duplicates": 1, "screened": 8, "not_screened": 0,
        "excluded": 3, "sought": 5, "not_retrieved": 1, "assessed": 4, "reports_included": 3,
        "reports_excluded": {"Wrong design": 1}, "studies_included": 2, "finished": True,
    }  # fmt: skip
    summary = tartui("report", "p", "--json").json
    assert {name: summary["prisma"][name] for name in expected} == expected
    text = drawn()
    for words in (
        "Identification of studies via databases and registers",
        "Databases (n = 6) PubMed (n = 6) Registers (n = 3) ICTRP (n = 3)",
        "Reports not retrieved (n = 1)",
        "Wrong design (n = 1)",
        "Studies included in review (n = 2) Reports of included studies (n = 3)",
        "BMJ 2021;372:n71",
    ):
        assert words in text
    assert not any(words in text for words in ("other methods", "Previous", "unfinished"))
    for words in (
        "We searched PubMed (12 March 2024; 6 records) and ICTRP (3 records).",
        "4 were judged relevant and 3 not; 1 was uncertain and kept for the full text.",
        "we excluded 1 (Wrong design, 1) and included 3 reports of 2 studies.",
    ):
        assert words in summary["methods"]


def test_what_a_database_also_found_counts_for_the_database(finished):
    search("Citation searching", [0, 20], kind="other")
    label({20: True})
    label({20: True}, "full-text")
    databases, other = api.report("p")["prisma"]["arms"].values()
    assert (databases["reports_included"], databases["duplicates"]) == (3, 1)
    assert (other["reports_included"], other["duplicates"]) == (1, 1)
    text = drawn()
    assert "via other methods" in text and text.count("Records screened") == 1


def test_an_update_tells_new_studies_from_new_reports_of_old_ones(finished, reviews):
    search("PubMed", [0, 20, 21], update=True)
    label({20: True, 21: True})
    label({20: True, 21: True}, "full-text")
    link_reports(reviews().project, [0, 11])
    text = drawn()
    for words in (
        "Studies included in previous version of review (n = 3)",
        "Identification of new studies via databases and registers",
        "found in an earlier round (n = 1)",
        "New studies included in review (n = 1) Reports of new included studies (n = 1)",
        "New reports of previously included studies (n = 1)",
        "Total studies included in review (n = 4) Reports of total included studies (n = 5)",
    ):
        assert words in text


def test_an_unfinished_team_review_says_what_waits(reviews):
    search("PubMed", range(8))
    label({0: True, 1: True, 2: True, 3: True, 4: False}, reviewer="ann", votes=2)
    label({0: True, 1: False, 2: False, 4: False}, reviewer="bob")
    reviews(reviewer="cy").decide_many({2: Decision.RELEVANT}, Origin.RESOLVED)
    label({0: "Design"}, "full-text", reviewer="ann")
    label({0: "Outcome"}, "full-text", reviewer="bob")
    text, methods = drawn(), api.report("p")["methods"]
    for words in (
        "still to be screened (n = 5) Not yet read (n = 3) Awaiting a further vote (n = 1) In con",
        "Reports still to be assessed (n = 2) Not yet read (n = 1) In conflict (n = 1)",
        "This review is unfinished",
    ):
        assert words in text
    for words in (
        "A decision needed 2 votes, and 1 record was still short of them.",
        "ann and bob agreed on 2 of 4 (Cohen's kappa 0.20",
        "which cy recorded for 1 record, and 1 remained open.",
        "On 1 report, the disagreement had not been settled.",
        "2 reports were still to be decided.",
    ):
        assert words in methods


def test_the_pilot_is_told_with_its_own_agreement():
    search("PubMed", range(8))
    for reviewer, answers in {"ann": [1, 1, 0, 0], "bob": [1, 0, 0, 0]}.items():
        with api.open_review("p", reviewer=reviewer, votes=2, pilot=4) as review:
            piloted = sorted(document.id for document in review.next_batch())
            for name, answer in zip(piloted, answers, strict=True):
                review.label(name, bool(answer))
            review.label(min({f"p{n}" for n in range(8)} - set(piloted)), False)
    methods = api.report("p")["methods"]
    assert "In a pilot on 4 randomly drawn records, ann and bob agreed on 3 of 4" in methods
    assert "judged twice, ann and bob agreed on 4 of 5" in methods


def test_what_the_stop_left_unread_is_put_down_to_automation(review, screening):
    truth = screening.truth()
    while not review.progress().can_stop:
        for row in review.unread_in(review.open_batch()):
            review.decide(row, Decision.RELEVANT if truth[row] else Decision.IRRELEVANT)
    unread = review.progress().unread
    assert unread and f"automation tools* (n = {unread}) Left unread at the stopping" in drawn()
    assert review.progress().record in api.report("p")["methods"]
    search("Embase", [1], update=True)
    first, second = (r["not_screened_because"] for r in api.report("p")["prisma"]["rounds"])
    assert (first["left_by_stop"], second["unread"]) == (unread, 1)


def test_word_and_the_page_hold_the_diagram_the_methods_and_the_tables(finished, tartui):
    summary = tartui("report", "p", "-o", "OUT.DOCX", "--audit", "log.jsonl", "--json").json
    assert "Reports assessed for eligibility (n = 4)" in shape_texts("OUT.DOCX")
    document = docx.Document("OUT.DOCX")
    paragraphs = [paragraph.text for paragraph in document.paragraphs]
    assert {summary["methods"], *summary["references"]} <= set(paragraphs)
    rows = [[cell.text for cell in row.cells] for table in document.tables for row in table.rows]
    api.report("p", "out.html")
    page = html.parse("out.html")
    on_page = [[cell.text for cell in row] for row in page.xpath("//tr")]
    for row in (
        ["PubMed", "Database", "2024-03-12", "6", "eels[tiab]\nAND ferns"],
        ["Lee, A. Paper 2. 2020. doi:10.1000/p2", "p2", "Wrong design"],
        ["3", "Lee, A. Paper 4. 2020. doi:10.1000/p4", "p4"],
        ["Animals", "1"],
    ):
        assert row in rows and row in on_page
    assert "Reports assessed for eligibility" in page.xpath("//*[@id='flow']//svg//text/text()")
    given = [(row["stage"], row["reason"]) for row in read_jsonl("log.jsonl") if row["reason"]]
    assert given == [("screening", "Animals"), ("full-text", "Wrong design")]


def test_no_name_overflows_a_box_or_breaks_a_file(reviews):
    names = [NASTY, "W" * 150, "中国知网" * 12, "A long name " * 12, "🙂" * 30]
    for number, name in enumerate(names):
        search(name, range(4 * number, 4 * number + 4), kind="other" if number % 2 else "database")
    label(dict.fromkeys(range(20), True))
    label({n: f"{n} {names[n % 4][:80]}" for n in range(20)}, "full-text")
    layout = lay_out(Facts(reviews(reviewer=None), {}).diagram)
    for box in layout.boxes:
        for paragraph in [] if box.fill else box.paragraphs:
            widest = max(width_of(line, FONT_SIZE) for line in paragraph.lines)
            assert paragraph.indent + widest + 2 * PADDING <= box.width
        assert box.text_height < box.height and box.y > 0
    for a, b in combinations(layout.boxes, 2):
        assert a.right < b.x or b.right < a.x or a.bottom < b.y or b.bottom < a.y
    api.report("p", "out.docx")
    assert NASTY in drawn() and NASTY in shape_texts("out.docx")


def test_no_latin_character_is_wider_than_assumed():
    widths = CORE_FONTS_CHARWIDTHS["helvetica"]  # by the code page of Windows, in thousandths
    printable = [chr(code) for code in range(256) if chr(code).isprintable()]
    assert [c for c in printable if width_of(c, 1000) < widths[c]] == []
    assert wrapped("ab 中中中中中 c", 33, 10) == ["ab", "中中中", "中中 c"]


def test_pages_get_a_diagram_without_full_texts(reviews):
    reviews(write_pdf("a.pdf", [prose("eels"), prose("ferns")])).decide(0, Decision.RELEVANT)
    text = drawn()
    assert "Pages screened (n = 1)" in text and "Judged relevant (n = 1)" in text
    assert "Reports" not in text and "PRISMA" not in api.report("p", "out.docx")["methods"]


def test_a_table_of_news_is_no_systematic_review():
    api.add("p", SAMPLES / "news.csv")
    assert "Judged relevant" in drawn() and "abstract" not in api.report("p")["methods"]


async def test_the_app_writes_the_report_and_offers_to_open_it(review, monkeypatch):
    opened = []
    monkeypatch.setattr("tartui.ui.dialogs.report.open_file", opened.append)
    async with running(review) as app:
        await app.press("P", "down")
        assert "p-report.docx" in app.text
        await app.press("enter")
        assert "enter opens it" in app.text and not opened
        await app.press("enter")
        assert opened == [Path("p-report.docx")] and "Records screened" in shape_texts(opened[0])
        await app.press("P", "down", "enter")
        assert "Press enter again to replace it" in app.text
        await app.press("ctrl+u", *"a.pdf", "enter")
        assert "must end in" in app.text
