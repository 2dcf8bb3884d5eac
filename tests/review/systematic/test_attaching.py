import csv
import shutil
import zipfile
from pathlib import Path

import pytest
from articles import FOREIGN, OWN, Paper, write_article
from conftest import write_csv
from pdfs import scan, write_pdf

from tartui import api
from tartui.ingest.full_texts.front import Front
from tartui.ingest.full_texts.locating import locate
from tartui.ingest.full_texts.matching import Matcher
from tartui.ingest.full_texts.record_index import RecordIndex
from tartui.ingest.pdf.columns import Line
from tartui.ingest.pdf.job import Opening, PdfJob
from tartui.ingest.pdf.pages import extract
from tartui.store.events import load_events
from tartui.store.full_texts import full_text_of, load_pdfs
from tartui.store.project import Project
from tartui.workspace.systematic.attaching import FullTexts
from tartui.workspace.workspace import Workspace

HANDS = Paper(
    "Reminders and hand hygiene on surgical wards: a cluster randomised trial in nine hospitals",
    "10.1016/s0140-6736(19)30041-8",
    "We placed reminders at the doors of forty wards and counted how often staff cleaned their "
    "hands. Compliance rose by nine points within a month and stayed there for a year.",
    "Okafor, Ngozi; Lind, Karin",
)
SLEEP = Paper(
    "Evening screen light and the sleep of adolescents at school", "10.1000/sleep.2020.17"
)
STRANGER = Paper("Tidal marshes as a store of carbon along northern coasts", "10.5555/marsh.4")
RECORDS = {
    "hands": HANDS,
    "sleep": SLEEP,
    "one": Paper("Default options in the prescribing of generic drugs. Part I"),
    "two": Paper("Default options in the prescribing of generic drugs. Part II"),
    "short": Paper("Editorial"),
    "han": Paper("手卫生提醒对外科病房医护人员依从性的影响"),
    "fit": Paper("Efficacy of fish oil in the first year after infarction"),
}


def write_records(name, records):
    rows = [[id, *vars(paper).values()] for id, paper in records.items()]
    return write_csv(name, [["id", "title", "doi", "abstract", "authors"], *rows])


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    folder = tmp_path_factory.mktemp("records")
    api.add(folder / "p.tartui", write_records(folder / "records.csv", RECORDS))
    with Project(folder / "p.tartui") as project:
        yield RecordIndex(project)


@pytest.fixture
def project():
    api.add("p.tartui", write_records("records.csv", RECORDS))
    return "p.tartui"


def id_for(index, front, name="download.pdf"):
    row = Matcher(index, front, name).match().row
    return None if row is None else list(RECORDS)[row]


def matched(index, path):
    outcome = extract(PdfJob(path, path.name, with_opening=True))
    texts = [page.text for page in outcome.contents.documents]
    return id_for(index, Front(outcome.opening, texts), path.name)


def front_of(*texts):
    """A line that begins with # is in large type."""
    lines = [
        Line(text.lstrip("#"), 60, 60 + 5 * len(text), 700 - 18 * at, 16 if text[0] == "#" else 10)
        for at, text in enumerate([*texts, "The body follows, " * 5])
    ]
    return Front(Opening([lines]), ["\n".join(texts)])


def attached(project):
    return {pdf["id"]: Path(pdf["file"]).name for pdf in api.attach(project)["attached"]}


@pytest.mark.parametrize("case", [*OWN, *FOREIGN])
def test_an_article_is_matched_and_what_only_speaks_of_it_is_not(index, case):
    path = write_article("download.pdf", **(OWN | FOREIGN)[case](HANDS, SLEEP, STRANGER))
    assert matched(index, path) == ("hands" if case in OWN else None)


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (["#手卫生提醒对外科病房", "#医护人员依从性的影响"], "han"),
        (["#Eﬃcacy of ﬁsh oil in the ﬁrst year after in-", "#farction*"], "fit"),
        (["#Default options in the prescribing of generic drugs.", "#Part II"], "two"),
        (["#Default options in the prescribing of generic drugs.", "Part I"], "one"),
        (["#Default options in the prescribing of generic drugs.", "#Part III"], None),
        (["#Default options in the prescribing of generic drugs"], None),
        (["#Efficacy of fish oil in the second year after infarction"], None),
        (["#Editorial"], None),
        (["#Untitled", f"This paper has the identifier doi:{HANDS.doi}", HANDS.abstract], "hands"),
        (["#Untitled", "https://doi.org/10.1000%2Fsleep.2020.17"], "sleep"),
        (["#Untitled", "doi:10.1000/sleep.2020.171"], None),
        (["#Untitled", "doi:10.1000/sleep.2020.17", "doi:10.5555/marsh.4"], None),
        (["#Untitled", "This paper extends doi:10.1000/sleep.2020.17"], None),
        (["#Untitled", "as was first shown in", "https://doi.org/10.1000/sleep.2020.17"], None),
    ],
)
def test_titles_and_dois_as_they_are_printed(index, lines, expected):
    assert id_for(index, front_of(*lines)) == expected


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("10.1000_sleep.2020.17 (1).pdf", "sleep"),
        ("Okafor et al. - 2019 - Reminders and hand hygiene on surgical wards a cl.pdf", "hands"),
        ("HANDS.PDF", "hands"),
        ("Default options in the prescribing of generic drugs.pdf", None),
        ("10.1000_sleep.2020.17-supplement.pdf", None),
    ],
)
def test_a_scan_goes_by_its_name(index, name, expected):
    assert id_for(index, Front(Opening(), []), name) == expected


def test_bad_files_stop_nothing_and_attaching_again_changes_nothing(project, tartui):
    good = write_article("pdfs/a.pdf", HANDS, pages=2, foot=[f"doi:{HANDS.doi}"])
    shutil.copy(good, "pdfs/b.pdf")
    write_article("pdfs/manuscript.pdf", HANDS)
    write_article("pdfs/locked.pdf", SLEEP, password="key")
    write_article("pdfs/private.pdf", Paper("A letter from the bank", abstract="Overdrawn"))
    write_pdf("pdfs/fit.pdf", [[scan]])
    Path("pdfs/cut.pdf").write_bytes(good.read_bytes()[:400])
    before = tartui("status", project, "--json").json
    account = tartui("attach", project, "pdfs", "--json").json
    assert attached(project) == {"hands": "a.pdf", "fit": "fit.pdf"}
    assert [Path(copy["file"]).name for copy in account["copies"]] == ["b.pdf"]
    assert [(pdf["candidates"][0]["id"], pdf["why"]) for pdf in account["unsure"]] == [
        ("hands", "its record has another PDF already")
    ]
    stored, again = Path(project).read_bytes(), tartui("attach", project, "pdfs")
    assert Path(project).read_bytes() == stored and b"Overdrawn" not in stored
    for words in ("cut.pdf: damaged", "locked.pdf: locked with a password", "fit.pdf: a scan"):
        assert words in again.out
    assert tartui("status", project, "--json").json == before
    api.attach(project, "pdfs/locked.pdf", password="key")
    with Project(Path(project)) as opened:
        assert "Compliance rose" in full_text_of(opened.database, 0).pages[0]
        assert "Evening screen" in full_text_of(opened.database, 1).pages[0]


def test_a_person_replaces_and_detaches_and_matching_respects_that(project, tartui):
    api.attach(project, write_article("a.pdf", HANDS))
    said = tartui("attach", project, write_article("b.pdf", STRANGER), "--to", "hands").err
    assert "a.pdf of record hands was replaced" in said
    assert attached(project) == {"hands": "b.pdf"}
    api.attach(project, detach="hands")
    assert len(api.attach(project, "a.pdf", "b.pdf")["set_aside"]) == 2
    assert "has no PDF" in tartui("attach", project, "--detach", "hands").err
    assert "an input" in tartui("export", project, "-o", "b.pdf").err
    assert "not a PDF" in tartui("attach", project, "records.csv").err
    with Project(Path(project)) as opened:
        assert [event.details["summary"] for event in load_events(opened.database)][-4:] == [
            "Attached a.pdf to record hands, by title",
            "The PDF a.pdf of record hands was replaced by b.pdf",
            "Attached b.pdf to record hands, by hand",
            "The PDF b.pdf of record hands was detached",
        ]


def test_a_waiting_pdf_is_found_again_in_a_zip_that_moved_with_the_project(project):
    with zipfile.ZipFile("pdfs.zip", "w") as archive:
        archive.write(write_article("a.pdf", STRANGER), "inner/x.pdf")
    api.attach(project, "pdfs.zip")
    Path("new").mkdir()
    for name in (project, "pdfs.zip"):
        shutil.move(name, "new")
    with Workspace.open(f"new/{project}") as workspace:
        (pdf,) = load_pdfs(workspace.project.database).values()
        file = locate(workspace.project, pdf)
        assert file.path.read_bytes() == Path("a.pdf").read_bytes()
        FullTexts(workspace).attacher.settle(pdf.digest, 1)
        assert "Tidal marshes" in full_text_of(workspace.project.database, 1).pages[0]


def test_a_pdf_follows_the_copy_that_holds_its_doi(project, tartui):
    api.add(project, write_records("more.csv", {"copy": Paper("Fish oil", "10.1000/fish")}))
    tartui("duplicates", project, "--merge", "hands", "copy")
    api.attach(project, write_article("a.pdf", Paper("Fish oil"), foot=["doi:10.1000/fish"]))
    assert attached(project) == {"hands": "a.pdf"}
    tartui("duplicates", project, "--split", "copy")
    assert attached(project) == {"copy": "a.pdf"}


def test_a_withdrawn_record_takes_no_pdf_and_leaves_its_own_to_a_copy(project):
    api.add(project, write_records("more.csv", {"copy": HANDS}))
    api.attach(project, write_article("a.pdf", HANDS))
    api.withdraw(project, "records.csv")
    assert attached(project) == {"copy": "a.pdf"}
    (pdf,) = api.attach(project, write_article("b.pdf", SLEEP))["unmatched"]
    assert "withdrawn" in pdf["why"]
    api.restore(project, "records.csv")
    assert api.attach(project, "b.pdf")["attached"][0]["id"] == "sleep"


def test_copies_converge_on_peoples_choices(project):
    api.attach(project, write_article("a.pdf", HANDS))
    shutil.copy(project, "q.tartui")
    api.attach(project, write_article("b.pdf", SLEEP), detach="hands")
    api.attach("q.tartui", write_article("c.pdf", STRANGER), to="sleep")
    api.merge(project, "q.tartui")
    api.merge("q.tartui", project)
    assert api.attach(project) == api.attach("q.tartui")
    assert attached(project) == {"sleep": "c.pdf"}
    assert api.merge(project, "q.tartui")["notes"] == []
    with Project(Path(project)) as opened:
        assert "Tidal marshes" in full_text_of(opened.database, 1).pages[0]


def test_the_list_for_a_library_has_the_passed_records_without_a_pdf(project):
    with api.open_review(project) as review:
        for name, decision in {"hands": True, "sleep": "maybe", "fit": False}.items():
            review.label(name, decision, note="private")
    account = api.attach(project, write_article("a.pdf", HANDS), missing="wanted.csv")
    assert (account["passed"], account["missing"]) == (2, 1)
    (row,) = csv.DictReader(Path("wanted.csv").read_text("utf-8-sig").splitlines())
    assert (row["id"], row["url"]) == ("sleep", f"https://doi.org/{SLEEP.doi}")
    api.attach(project, missing="wanted.ris")
    written = Path("wanted.ris").read_text("utf-8-sig")
    assert f"DO  - {SLEEP.doi}" in written and "private" not in written


def test_a_download_that_is_made_again_leaves_nothing_to_settle():
    api.add("p", write_records("records.csv", RECORDS))
    Path("download.pdf").write_text("<html>Sign in</html>")
    assert len(api.attach("p", "download.pdf")["unmatched"]) == 1
    write_pdf("download.pdf", [[f"# {SLEEP.title}", f"doi:{SLEEP.doi}"]])
    api.attach("p", "download.pdf")
    held = api.attach("p")
    assert ([pdf["id"] for pdf in held["attached"]], held["unmatched"]) == (["sleep"], [])
