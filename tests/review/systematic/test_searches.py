import shutil
from pathlib import Path

import pytest
from conftest import write_csv
from screens import running

from tartui import api
from tartui.api import TartuiError
from tartui.store.events import load_events
from tartui.store.project import Project


@pytest.fixture
def export(screening):
    """Writes a range of the sample as a database's export, with DOIs and PMIDs."""

    def write(name, start, stop):
        records = list(enumerate(screening.documents))[start:stop]
        rows = [(d.title, d.text, f"10.1000/r{n}", 30_000_000 + n) for n, d in records]
        return write_csv(name, [("title", "abstract", "doi", "pmid"), *rows])

    return write


def number(document):
    return int(document.details["doi"].rpartition("r")[2])


def listed(field, project="p"):
    return [source[field] for source in api.sources(project)]


def log(project="p"):
    with Project(Path(f"{project}.tartui")) as opened:
        return [event.details["summary"] for event in load_events(opened.database)]


def screen(screening, most=1000, **options):
    """Labels by the truth; returns the numbers of the records that were offered."""
    seen = []
    with api.open_review("p", batch=20, **options) as review:
        while len(seen) < most and (batch := review.next_batch()):
            for document in batch:
                seen.append(number(document))
                review.label(document.id, screening.labels[seen[-1]] == "relevant")
    return seen


def test_a_search_is_recorded_corrected_and_logged(tartui, export):
    Path("string.txt").write_text("1 nudg*.ti,ab.\r\n2 [mh reminders]\r\n", encoding="utf-16")
    flags = ["--database", "Embase", "--date", "3 March 2024", "--search-file", "string.txt"]
    assert tartui("add", "p", export("a.csv", 0, 9), *flags).code == 0
    (source,) = api.sources("p")
    assert (source["search_date"], source["kind"]) == ("2024-03-03", "database")
    assert source["search_string"] == "1 nudg*.ti,ab.\n2 [mh reminders]"
    assert "from “Embase” to “CINAHL”" in api.add("p", "a.csv", database="CINAHL")[0]
    assert tartui("sources", "p", "a.csv", "--kind", "Citation chasing", "--date", "").code == 0
    (source,) = api.sources("p")
    assert (source["database"], source["kind"], source["search_date"]) == ("CINAHL", "other", "")
    assert "[mh reminders]" in tartui("sources", "p", "1").out
    assert log()[-1] == "a.csv: kind “other”, search date removed."


@pytest.mark.parametrize(
    ("wrong", "cause"),
    [
        ({"search_date": "03/04/2024"}, "one day"),
        ({"search_date": "2999-01-01"}, "future"),
        ({"kind": "library"}, "no kind"),
        ({"round": 2}, "round 1"),
        ({"search_file": "absent.txt"}, "no such file"),
    ],
)
def test_a_wrong_description_adds_nothing(export, wrong, cause):
    with pytest.raises(TartuiError, match=cause):
        api.add("p", export("a.csv", 0, 5), **wrong)
    assert not Path("p.tartui").exists()


def test_a_format_names_its_database_unless_the_user_does():
    def ris(name, *tags):
        records = (f"TY  - JOUR\nTI  - {name} {tag}\nDB  - {tag}\nER  - \n" for tag in tags)
        Path(name).write_text("\n".join(records), encoding="utf-8")
        return name

    Path("a.nbib").write_text("PMID- 1\nOWN - NLM\nTI  - Owls at night\n", encoding="utf-8")
    api.add("p", "a.nbib", ris("b.ris", "ERIC <1992 to 2024>", "ERIC"), ris("c.ris", "A", "B"))
    api.add("p", ris("d.ris", "Scopus"), database="clinicaltrials.gov")
    api.add("p", "d.ris", encoding="cp1252")
    assert listed("database") == ["PubMed", "ERIC", "", "clinicaltrials.gov"]
    assert listed("kind") == ["database", "database", "database", "register"]


def test_an_identical_file_is_a_copy_unless_it_is_of_another_database(export):
    api.add("p", export("a.csv", 0, 6), database="MEDLINE", search_date="2024-01-01")
    api.add("p", export("b.csv", 0, 6), database="medline", search_date="2024-02-02")
    assert listed("search_date") == ["2024-01-01"]
    shutil.copy("p.tartui", "q.tartui")
    assert "identical to a.csv" in api.add("p", "b.csv", database="Embase")[0]
    api.add("p", "a.csv", "b.csv")
    api.merge("q", "p")
    for project in "pq":
        assert listed("database", project) == ["MEDLINE", "Embase"]
        assert listed("copies", "p") == [[], []]
        assert api.searches(project)["pairs"][0]["records"] == 6


def test_overlap_counts_a_database_once_whatever_its_letter_case(export):
    api.add("p", export("a.csv", 0, 10), database="Embase")
    api.add("p", export("b.csv", 5, 20), database="EMBASE")
    api.add("p", export("c.csv", 15, 30), export("gone.csv", 0, 40))
    api.withdraw("p", "gone.csv")
    with api.open_review("p", batch=30) as review:
        for document in review.next_batch():
            review.label(document.id, number(document) in (0, 16, 17))
    overlap = api.searches("p")
    fields = ("database", "records", "distinct", "unique", "relevant", "unique_relevant")
    assert [[each[name] for name in fields] for each in overlap["databases"]] == [
        ["Embase", 25, 20, 15, 3, 1],
        ["c.csv", 15, 15, 10, 2, 0],
    ]
    assert (overlap["distinct"], overlap["pairs"][0]["records"]) == (30, 5)


def test_known_papers_are_found_however_they_are_given(export, screening, tartui):
    api.add("p", export("a.csv", 0, 10), database="A")
    api.add("p", export("b.csv", 5, 20), database="B")
    titles = [document.title for document in screening.documents]
    Path("list.txt").write_text("PMID\n30000012\n30000013, 30000099\n", encoding="utf-8")
    Path("k.ris").write_text(
        f"TY  - JOUR\nTI  - {titles[3]}\nER  - \n\n"
        f"TY  - JOUR\nTI  - {titles[4]}\nDO  - 10.1000/another\nER  - \n",
        encoding="utf-8",
    )
    given = ["https://doi.org/10.1000/R6.", titles[1].upper(), "list.txt", "k.ris", "10.1000/r6"]
    known = api.searches("p", given)["known_papers"]
    assert ["".join(each["found_by"]) for each in known] == ["AB", "A", "B", "B", "", "A", ""]
    assert "Found 4 of 6 known papers" in tartui("searches", "p", "--forget", "1").out
    status = tartui("status", "p", "--json").json
    assert (status["documents"], status["read"]) == (20, 0)
    with pytest.raises(TartuiError, match="no such file"):
        api.searches("p", "lost.ris")


@pytest.mark.parametrize("above", ["sep=,", "Seed papers,\nExported by Ann,\n,", "```csv"])
def test_a_table_of_known_papers_may_have_lines_above_its_header(export, above):
    api.add("p", export("a.csv", 0, 10), database="A")
    table = "doi,pmid\n10.1000/r6,30000006\n10.1000/r7,30000007\n"
    Path("seeds.csv").write_text(f"{above}\n{table}", encoding="utf-8")
    known = api.searches("p", "seeds.csv")["known_papers"]
    assert [each["found_by"] for each in known] == [["A"], ["A"]]


def test_an_update_offers_only_new_records_with_counts_of_its_own(export, screening, tartui):
    api.add("p", export("a.csv", 0, 90))
    first = screen(screening, 60)
    api.add("p", export("b.csv", 70, 120), update=True)
    api.add("p", export("c.csv", 110, 140), update=True)  # the same update, as nothing is read
    api.add("p", export("d.csv", 140, 150))
    assert listed("round") == [1, 2, 2, 2]
    assert sorted(screen(screening)) == list(range(90, 150))
    api.add("p", "b.csv", update=True)
    status = tartui("status", "p", "--json").json
    assert (status["round"], status["documents"], status["can_stop"]) == (2, 60, True)
    fields = ("records", "found_earlier", "duplicates", "read", "unread")
    assert [[each[name] for name in fields] for each in status["rounds"]] == [
        [90, 0, 0, 60, 30],
        [90, 20, 30, 60, 0],
    ]
    assert [each["can_stop"] for each in status["rounds"]] == [False, True]
    assert "Round 1 is not finished" in tartui("status", "p").out
    assert sorted(first + screen(screening, round=1)) == list(range(90))
    assert "no round 3" in tartui("status", "p", "--round", "3").err


def test_an_update_leaves_the_earlier_round_as_it_was(export, screening):
    api.add("p", export("a.csv", 0, 100))
    screen(screening, 60)
    with api.open_review("p") as review:
        before = review.progress()
    api.add("p", export("b.csv", 90, 160), update=True)
    with api.open_review("p", round=1) as review:
        after = review.progress()
    assert after.follow_up_cause != "documents were added"
    assert (after.verdict, after.advice, after.needed) == (
        before.verdict,
        before.advice,
        before.needed,
    )


@pytest.mark.parametrize("votes", [None, 2])
def test_a_newcomer_to_an_update_starts_from_what_was_learnt(export, screening, votes):
    api.add("p", export("a.csv", 0, 80))
    screen(screening, reviewer="ann")
    api.add("p", export("b.csv", 80, 160), update=True)
    relevant = {n for n in range(80, 160) if screening.labels[n] == "relevant"}
    offered = screen(screening, 20, reviewer="bob", votes=votes)
    assert len(relevant.intersection(offered)) >= 0.7 * min(20, len(relevant))


def test_two_votes_and_full_texts_go_by_round(export, screening):
    api.add("p", export("a.csv", 0, 30))
    for name in ("ann", "bob"):
        screen(screening, reviewer=name, votes=2)
    api.add("p", export("b.csv", 20, 60), update=True)
    for name in ("ann", "bob"):
        assert sorted(screen(screening, reviewer=name)) == list(range(30, 60))
    for round, numbers in ((None, range(30, 60)), (1, range(30))):
        with api.open_review("p", reviewer="ann", stage="full-text", round=round) as review:
            held = sorted(map(number, review.next_batch()))
        assert held == [n for n in numbers if screening.labels[n] == "relevant"] != []


def test_a_round_is_corrected_and_undone_under_an_open_review(export, screening):
    api.add("p", export("a.csv", 0, 30))
    screen(screening, 20)
    with api.open_review("p") as review:
        api.add("p", export("b.csv", 20, 40))
        assert review.progress().documents == 40
        assert "to round 2" in api.add("p", "b.csv", update=True)[0]
        assert "stays in round 1" in api.add("p", "a.csv", update=True)[0]
        assert review.progress().documents == 10
        with pytest.raises(TartuiError, match="next new round would be 3"):
            api.edit_source("p", "b.csv", round=4)
        api.undo_update("p")
        assert (review.progress().documents, review.progress().read) == (40, 20)


def test_copies_converge_on_searches_rounds_and_known_papers(export):
    api.add("p", export("a.csv", 0, 10), export("b.csv", 5, 15), database="Old")
    shutil.copy("p.tartui", "q.tartui")
    api.edit_source("p", 1, database="Ours", search_string="owls")
    api.edit_source("q", 1, database="Theirs", search_date="2024-05-06")
    api.edit_source("p", 2, round=2)
    api.add("q", export("c.csv", 10, 20), update=True, kind="register")
    api.searches("p", "10.1000/r1")
    api.searches("q", "10.1000/r19")
    api.merge("p", "q")
    api.merge("q", "p")
    for project in "pq":
        assert listed("database", project) == ["Theirs", "Old", ""]
        assert listed("search_string", project)[0] == "owls"
        assert listed("search_date", project)[0] == "2024-05-06"
        assert listed("round", project) == [1, 2, 2]
        assert len(api.searches(project)["known_papers"]) == 2
    assert api.searches("p") == api.searches("q")
    api.undo_update("q")
    api.merge("p", "q")
    assert listed("round") == [1, 1, 1]


async def test_the_screen_records_a_search_adds_an_update_and_judges_them(reviews, export):
    export("b.csv", 5, 15)
    async with running(reviews(export("a.csv", 0, 10))) as driver:
        await driver.press("I", "e")
        await driver.type("Ovid")
        await driver.press("enter", "a")
        await driver.type("b.csv")
        await driver.press(*["tab"] * 4, "enter", "down", "enter", "ctrl+s")
        assert "round 2: read 0 of 5" in driver.text
        assert listed("database") == ["Ovid", ""]
        await driver.press("o")
        assert "15 distinct records" in driver.text
        await driver.press("escape", "p", "a")
        await driver.type("30000007")
        await driver.press("ctrl+s")
        assert "Found by Ovid, b.csv" in driver.text
        await driver.press("escape", "R", "up", "enter")
        assert "round 1: read 0 of 10" in driver.text
