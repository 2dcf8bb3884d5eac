"""What a file is to a project when it is added again, moved, replaced or withdrawn."""

import random
import shutil
import sqlite3
import zipfile
from contextlib import closing
from email.message import EmailMessage
from itertools import permutations
from pathlib import Path

import pytest
from conftest import read_jsonl, write_csv
from pdfs import prose, write_pdf
from PIL import Image
from screens import running

from tartui import api
from tartui.ingest.adding.importer import import_files
from tartui.model.document import Decision
from tartui.model.errors import TartuiError
from tartui.model.read_options import ReadOptions
from tartui.store.events import load_events
from tartui.store.places import short_names
from tartui.store.project import Project
from tartui.store.versions import earlier_versions
from tartui.ui.screens.sources.listing import SourcesScreen

HEADER = ("title", "abstract", "authors", "year", "doi")


def search(name, numbers):
    Path(name).parent.mkdir(exist_ok=True)
    rows = [
        (f"Study {n} of eels", f"Text w{n}", f"Roe{n}, A", 2001, f"10.1000/{n}") for n in numbers
    ]
    return write_csv(name, [HEADER, *rows])


def records(project="p", topic="default"):
    Path("out.jsonl").unlink(missing_ok=True)
    with api.open_review(project, topic) as review:
        review.export("out.jsonl")
    return read_jsonl("out.jsonl")


def column(name, project="p", topic="default"):
    return [record[name] for record in records(project, topic)]


def listed(project="p"):
    return [(s["label"], s["records"], s["withdrawn"]) for s in api.sources(project)]


def label(id, decision, project="p"):
    with api.open_review(project) as review:
        review.label(id, decision)


def progress(project="p"):
    with api.open_review(project) as review:
        return review.progress()


def found(words, project="p"):
    with Project(Path(f"{project}.tartui")) as opened:
        return opened.search(words, opened.count())


def change(sql, *values):
    with closing(sqlite3.connect("p.tartui")) as connection, connection:
        connection.execute(sql, values)


def picture(seed):
    image = Image.frombytes("L", (12, 12), random.Random(seed).randbytes(144))
    return lambda pdf: pdf.image(image, 0, 0, pdf.w, pdf.h)


def hidden(subject):
    def write(pdf):
        with pdf.local_context(text_mode="INVISIBLE"):
            pdf.set_font("helvetica", "", 10)
            for number, line in enumerate(prose(subject)):
                pdf.text(60, 150 + 26 * number, line)

    return write


@pytest.mark.parametrize("second", [range(3, 9), [0, 1, 7, 2, 3, 4], range(2)])
def test_counts_do_not_depend_on_file_names(second):
    for project, name in (("p", "a.csv"), ("q", "b.csv")):
        api.add(project, search("a.csv", range(5)))
        api.add(project, search(name, second))
    assert listed("p") == [("a.csv", 5, False), ("a.csv (2)", len(second), False)]
    assert column("duplicate_of", "p") == column("duplicate_of", "q")
    assert progress().documents == len({*range(5), *second})


@pytest.mark.parametrize("later", [[1, 2, 3], [3, 1, 2], [1, 3, 2]])
def test_a_search_that_is_run_again_counts_as_under_another_name(later):
    flows = []
    for project, name in (("p", "a.csv"), ("q", "b.csv")):
        api.add(project, search("a.csv", [1, 2]))
        api.add(project, search(name, later))
        flow = api.report(project, f"{project}.html")["flow"]
        flows.append((flow["identified"], flow["duplicates"]))
    assert flows == [(5, 2), (5, 2)]


def test_a_withdrawn_files_labels_leave_its_duplicates():
    api.add("p", search("a.csv", [1, 2]))
    api.add("p", search("wrong.csv", [1]), all_relevant=True)
    api.withdraw("p", "wrong.csv")
    assert column("label") == [None, None]
    api.restore("p", "wrong.csv")
    assert column("label") == [1, None, 1]


def test_another_file_in_its_place_does_not_inherit_its_options():
    api.add("p", search("a.csv", [1]), all_relevant=True)
    api.add("p", search("a.csv", [2]))
    assert column("label") == [1, None]


def test_a_file_that_was_renamed_to_make_room_stays_its_own_source():
    api.add("p", search("in/a.csv", [1]))
    Path("in/a.csv").rename("in/old.csv")
    search("in/a.csv", [1, 2])
    api.add("p", "in")
    assert listed() == [("old.csv", 1, False), ("a.csv", 2, False)]


def test_withheld_labels_come_only_when_add_asks_for_them(tartui):
    write_csv("a.csv", [("title", "kept"), ("A", 1), ("B", 0)])
    resume = ("review", "p.tartui", "a.csv", "--label-column", "kept")
    tartui(*resume)
    api.add("p", search("b.csv", [1]))
    tartui(*resume)
    assert column("label") == [None] * 3
    api.add("p", "a.csv", label_column="kept")
    assert column("label") == [1, 0, None]


def test_a_record_of_the_same_wording_is_kept():
    for college in ("Harbor", "Valley"):
        api.add("p", write_csv("a.csv", [("title", "college"), ("Algebra", college)]))
    assert column("college") == ["Harbor", "Valley"]


def test_files_of_one_name_are_told_apart():
    api.add("p", search("a/export.csv", [1]), search("b/export.csv", [2]))
    assert [name for name, *_ in listed()] == ["a/export.csv", "b/export.csv"]
    assert short_names([r"C:\x\a.ris", r"D:\x\a.ris", r"\\host\share\y\a.ris"]) == {
        r"C:\x\a.ris": r"C:\x\a.ris",
        r"D:\x\a.ris": r"D:\x\a.ris",
        r"\\host\share\y\a.ris": "y/a.ris",
    }


def test_each_member_of_an_archive_is_a_source():
    with zipfile.ZipFile("exports.zip", "w") as archive:
        archive.write(search("a.csv", [1]))
        archive.write(search("b.csv", [2, 3]), "more/b.csv")
        archive.writestr("log.txt", "Exported on Monday")
    assert api.add("p", "exports.zip")[1].startswith("exports.zip/more/b.csv: 2 records")
    assert api.add("p", "exports.zip")[0] == "exports.zip/a.csv: already added"
    api.withdraw("p", "exports.zip/more/b.csv")
    assert listed() == [("a.csv", 1, False), ("b.csv", 2, True)]


def test_a_withdrawn_archive_comes_back_although_it_holds_a_broken_file():
    with zipfile.ZipFile("a.zip", "w") as archive:
        archive.write(search("a.csv", [1]))
        archive.writestr("broken.xlsx", "none")
    api.add("p", "a.zip")
    api.withdraw("p", "a.zip")
    api.add("p", "a.zip")
    assert listed() == [("a.csv", 1, False)]


def test_an_interrupted_file_does_not_resume_with_the_options_of_the_one_it_replaced(monkeypatch):
    def interrupt(step, done, total):
        if step.startswith("Storing") and done:
            raise KeyboardInterrupt

    for module in ("spool", "adding.waiting"):
        monkeypatch.setattr(f"tartui.ingest.{module}.BATCH_WEIGHT", 1000)
    api.add("p", search("a.csv", [1]), all_relevant=True)
    with pytest.raises(KeyboardInterrupt):
        files = [search("a.csv", range(2, 8))]
        import_files(Path("p.tartui"), files, ReadOptions(), on_step=interrupt)
    api.add("p", "a.csv")
    assert column("label") == [1] + [None] * 6


def test_an_archive_in_a_folder_is_opened_and_adds_nothing_twice():
    search("in/a.csv", [1])
    with zipfile.ZipFile("in/b.zip", "w") as archive:
        archive.write("in/a.csv", "a.csv")
        archive.write(search("c.csv", [2]))
    assert "a copy of" in api.add("p", "in")[1]
    assert listed() == [("a.csv", 1, False), ("c.csv", 1, False)]


@pytest.mark.parametrize("typed", ["in/b.pdf", "b.pdf"])
def test_a_source_is_withdrawn_by_the_path_of_its_copy(typed):
    api.add("p", write_pdf("in/a.pdf", [prose("eels")]), write_pdf("c.pdf", [prose("owls")]))
    api.add("p", shutil.copy("in/a.pdf", "in/b.pdf"))
    api.withdraw("p", typed)
    assert listed() == [("a.pdf", 1, True), ("c.pdf", 1, False)]


def test_a_copy_is_recorded_and_a_moved_file_relinked(tartui):
    api.add("p", write_pdf("old/a.pdf", [prose("eels")]))
    label("a.pdf#1", True)
    shutil.copy("old/a.pdf", "b.pdf")
    assert api.add("p", "b.pdf") == ["b.pdf: a copy of a.pdf"]
    assert api.sources("p")[0]["copies"] == [str(Path("b.pdf").resolve())]
    Path("b.pdf").unlink()
    Path("old").rename("new")
    assert "no longer there" in tartui("export", "p", "-o", "out.pdf").err
    assert "relinked" in api.add("p", "new")[0]
    assert tartui("export", "p", "-o", "out.pdf").code == 0


@pytest.mark.parametrize(
    "place", [r"C:\Users\ann\pdfs\a.pdf", r"\\server\share\pdfs\a.pdf", "/Users/ann/pdfs/a.pdf"]
)
def test_pdfs_are_found_beside_a_project_from_another_system(tartui, place):
    api.add("p", write_pdf("pdfs/a.pdf", [prose("eels")]))
    label("a.pdf#1", True)
    change("UPDATE inputs SET path = ?", place)
    assert tartui("export", "p", "-o", "out.pdf").code == 0
    api.withdraw("p", "pdfs/a.pdf")
    assert listed() == [("a.pdf", 1, True)]


def test_a_scan_gains_its_text_in_place():
    api.add("p", write_pdf("a.pdf", [[picture(1)], [picture(2)]]))
    label("a.pdf#2", True)
    api.add("p", write_pdf("a.pdf", [[picture(1), hidden("eels")], [picture(2), hidden("ferns")]]))
    assert [(r["id"], r["label"]) for r in records()] == [("a.pdf#1", None), ("a.pdf#2", 1)]
    assert found("ferns") == [1]
    assert progress().unreadable == 0


@pytest.mark.parametrize("page", [[picture(2)], [picture(2), hidden("eels")], prose("eels")])
def test_another_pdf_in_a_scans_place_loses_nothing(page):
    api.add("p", write_pdf("a.pdf", [[picture(1)]]))
    label("a.pdf#1", True)
    api.add("p", write_pdf("a.pdf", [page]))
    assert column("label") == [1, None]


@pytest.mark.parametrize("stage", ["Reading", "Finding duplicates"])
def test_an_import_is_unfinished_until_the_same_command_finishes_it(stage):
    def interrupt(name, done, total):
        if name == stage:
            raise KeyboardInterrupt

    api.add("p", search("a.csv", [1]), all_relevant=True)
    files = [search("b.csv", [1, 2]), search("c.csv", [3]), Path("missing.csv")]
    with pytest.raises(KeyboardInterrupt):
        import_files(Path("p.tartui"), files, ReadOptions(), on_step=interrupt)
    assert progress().verdict == "Finish the import first"
    with pytest.raises(TartuiError):
        import_files(Path("p.tartui"), files, ReadOptions(), for_review=True)
    assert list(progress().unfinished) == ["b.csv", "c.csv"]
    api.add("p", "b.csv")
    assert list(progress().unfinished) == ["c.csv"]
    shutil.copy("p.tartui", "q.tartui")
    import_files(Path("p.tartui"), files, ReadOptions())
    api.withdraw("q", "c.csv")
    assert [(progress(n).verdict, progress(n).documents) for n in "pq"] == [
        ("Keep going", 3),
        ("Keep going", 2),
    ]


def test_a_file_that_fails_leaves_nothing_unfinished(tartui):
    api.add("p", search("a.csv", [1]))
    write_csv("bad.csv", [("x", "y"), (1, 2)])
    assert tartui("add", "p", "bad.csv", search("b.csv", [2])).code == 1
    assert tartui("review", "p", search("c.csv", [3]), "bad.csv").code == 1
    assert not progress().unfinished
    assert [name for name, *_ in listed()] == ["a.csv", "b.csv"]


def test_another_encoding_mends_the_text_in_place_and_stays():
    Path("a.csv").write_bytes("title,abstract\nУгорь,Речная рыба\nМох,Растение\n".encode("cp1251"))
    api.add("p", "a.csv", encoding="cp1252")
    with api.open_review("p") as review:
        review.label("2", True)
        review.next_batch()
        assert "2 read again" in api.add("p", "a.csv", encoding="cp1251")[0]
        assert [document.title for document in review.next_batch()] == ["Угорь"]
        assert review.compare(text="рыба")[0]["matches"][0]["id"] == "1"
    assert api.add("p", "a.csv") == ["a.csv: already added"]
    assert [(r["id"], r["title"], r["label"]) for r in records()][1] == ("2", "Мох", 1)
    assert (found("Угорь"), found("Óãîðü")) == ([0], [])
    with Project(Path("p.tartui")) as project:
        assert earlier_versions(project.database, 0)[0].document.title == "Óãîðü"
        assert [event.action for event in load_events(project.database)][-1] == "read again"


def test_other_columns_apply_and_false_duplicates_part():
    wrong = "A journal article of the usual kind and length"
    rows = [(wrong, name, code, "Roe, A", 2001) for name, code in (("Eels", 2), ("Ferns", 1))]
    write_csv("a.csv", [("title", "name", "code", "authors", "year"), *rows])
    api.add("p", "a.csv")
    label("1", True)
    assert progress().documents == 1
    api.add("p", "a.csv", title_column="name")
    api.add("p", "a.csv", id_column="code")
    assert [(r["id"], r["title"], r["label"]) for r in records()] == [
        ("2", "Eels", 1),
        ("1", "Ferns", None),
    ]
    assert found("ferns") == [1]


def test_imported_labels_are_corrected_or_taken_back_and_peoples_stay():
    rows = [("title", "first", "second"), ("A", 1, 0), ("B", 1, ""), ("C", 1, 0), ("D", "", 1)]
    api.add("p", write_csv("a.csv", rows), label_column="first")
    label("3", True)
    assert "taken back" in api.add("p", "a.csv", label_column="second")[0]
    api.add("p", "a.csv")
    assert column("label") == [0, None, 1, 1]
    api.add("p", "a.csv", topic="other", label_column="first")
    assert column("label", topic="other") == [1, 1, 1, None]
    assert column("label") == [0, None, 1, 1]


def test_known_includes_label_their_duplicates(tartui):
    api.add("p", search("a.csv", range(3)))
    assert "--all-relevant" in tartui("add", "p", search("b.csv", [1, 7]), "--relevant", "1").err
    tartui("add", "p", "b.csv", "--all-relevant")
    assert column("label") == [None, 1, None, 1, 1]


def test_an_attachment_is_unlocked_and_stays_so():
    mail = EmailMessage()
    mail["From"], mail["Subject"] = "ann@example.org", "Report"
    content = write_pdf("a.pdf", [prose("eels")], "secret").read_bytes()
    mail.add_attachment(content, "application", "pdf", filename="a.pdf")
    Path("a.eml").write_bytes(bytes(mail))
    api.add("p", "a.eml")
    api.add("p", "a.eml", password="secret")
    api.add("p", "a.eml", encoding="utf-8")
    assert (column("id"), found("eels")) == (["a.eml", "a.eml/1"], [1])
    assert b"secret" not in Path("p.tartui").read_bytes()


def test_the_least_number_of_pages_can_be_changed():
    for pages in (1, 2, 3):
        write_pdf(f"in/{pages}.pdf", [prose("eels")] * pages)
    sizes = []
    for limit in (2, 0, 3, 1):
        api.add("p", "in", min_pages=limit)
        sizes.append(progress().documents)
    assert sizes == [5, 5, 3, 6]


def test_a_file_of_an_older_release_is_mended_but_keeps_its_columns():
    rows = [("title", "abstract", "name"), ("A", "Uses <script> tags", "x"), ("B", "Whole", "y")]
    api.add("p", write_csv("a.csv", rows))
    change("""UPDATE inputs SET options = '{}'""")
    change("UPDATE documents SET text = 'Uses' WHERE row = 0")
    change("UPDATE documents SET title = 'y' WHERE row = 1")
    api.add("p", "a.csv")
    assert [(r["title"], r["text"]) for r in records()] == [
        ("A", "Uses <script> tags"),
        ("y", "Whole"),
    ]


def test_a_withdrawn_source_counts_nowhere_until_it_is_restored(tartui):
    api.add("p", search("a.csv", [1, 2]), search("b.csv", [2, 3]))
    label("1", True)
    label("2", True)
    before = records()
    assert "withdrawn, with 2 documents" in tartui("sources", "p", "--withdraw", "a.csv").err
    assert [(r["id"], r["label"], r["duplicate_of"]) for r in records()] == [
        ("3", 1, None),
        ("4", None, None),
    ]
    assert (progress().documents, progress().relevant, found("w1")) == (2, 1, [])
    assert "withdrawn" in tartui("sources", "p").out
    tartui("sources", "p", "--restore", 1)
    assert records() == before


def test_adding_a_withdrawn_file_restores_it_but_its_folder_does_not():
    api.add("p", search("in/a.csv", [1]), search("in/b.csv", [2]))
    api.withdraw("p", 1)
    assert "withdrawn" in api.add("p", "in")[0]
    api.add("p", search("c.csv", [1, 9]))
    assert "restored" in api.add("p", "in/a.csv")[0]
    assert (len(records()), progress().documents) == (4, 3)


def test_withdrawing_an_export_takes_back_its_labels():
    api.add("p", search("a.csv", [1, 2]))
    shutil.copy("p.tartui", "q.tartui")
    label("2", True, "q")
    with api.open_review("q") as review:
        review.export("theirs.csv")
    api.add("p", "theirs.csv")
    for _ in range(2):
        assert column("label") == [None, 1]
        api.withdraw("p", "theirs.csv")
        assert column("label") == [None, None]
        api.add("p", "theirs.csv")


def test_a_project_with_everything_withdrawn_still_answers(tartui):
    api.add("p", search("a.csv", [1, 2]))
    api.withdraw("p", 1)
    assert tartui("status", "p", "--json").json["documents"] == 0
    assert tartui("report", "p", "-o", "r.html").code == 0
    api.add("p", search("b.csv", [2, 3, 4]))
    assert progress().documents == 3


def test_a_source_must_be_named_beyond_doubt(tartui):
    api.add("p", search("a/x.csv", [1]), search("b/x.csv", [2]))
    assert "1 (a/x.csv), 2 (b/x.csv)" in tartui("sources", "p", "--withdraw", "x.csv").err
    assert "no source '9'" in tartui("sources", "p", "--withdraw", 1, "--withdraw", 9).err
    assert not any(withdrawn for *_, withdrawn in listed())


@pytest.mark.parametrize("order", list(permutations("pqr"))[::2])
def test_copies_converge_on_the_later_text_and_the_later_withdrawal(order):
    rows = [("title", "first", "second"), ("A", "one", "uno"), ("A", "two", "dos")]
    api.add("p", write_csv("a.csv", rows), search("b.csv", [1]), search("c.csv", [2, 5]))
    api.withdraw("p", "b.csv")
    for name in "qr":
        shutil.copy("p.tartui", f"{name}.tartui")
    api.add("p", "a.csv", text_column="first")
    api.add("q", "a.csv", text_column="second")
    api.restore("q", "b.csv")
    api.withdraw("r", "c.csv")
    api.add("p", search("d.csv", [3, 4]))
    api.add("r", search("e.csv", [4, 6]))
    label("2", True, "r")
    for ours, theirs in permutations(order, 2):
        api.merge(ours, theirs)
    for name in "pqr":
        assert sorted(listed(name)) == sorted(listed("p"))
        assert [(r["text"], r["label"]) for r in records(name)][:3] == [
            ("uno", None),
            ("dos", 1),
            ("Text w1", None),
        ]
        assert (len(records(name)), progress(name).documents) == (7, 6)


def test_a_merge_keeps_records_of_one_title_apart():
    for project, author in (("p", "Roe, A"), ("q", "Okafor, B")):
        own = write_csv(f"{project}.csv", [HEADER, ("Editorial", "No abstract.", author, 2001, "")])
        api.add(project, search("a.csv", [1]), own)
    assert api.merge("p", "q")["added"] == 1


def test_a_merge_does_not_take_a_new_source_for_a_withdrawn_one():
    api.add("p", search("a.csv", [1]))
    shutil.copy("p.tartui", "q.tartui")
    api.add("p", search("wrong.csv", [2, 3]))
    api.withdraw("p", "wrong.csv")
    api.add("q", search("right.csv", [3, 2]))
    api.merge("p", "q")
    assert progress().documents == 3


async def test_the_screen_withdraws_and_restores(reviews):
    review = reviews(search("[b]a.csv", range(3)), search("b.csv", [7]))
    review.decide(0, Decision.RELEVANT)
    async with running(review) as ui:
        await ui.app.push_screen(SourcesScreen())
        await ui.press("w")
        assert "[b]a.csv" in ui.text and "read 0 of 1" in ui.text
        await ui.press("escape")
        assert "Study 7" in ui.text
        await ui.app.push_screen(SourcesScreen())
        await ui.press("r", "escape")
        assert "read 1 of 4" in ui.text
