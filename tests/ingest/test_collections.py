import shutil
from pathlib import Path

import pytest
from conftest import read_jsonl
from test_natives import mail
from test_office import saved
from test_readers import zipped
from test_sources import records

from tartui import api
from tartui.ingest import archive

LEDGER = "Date,Description,Amount\n2024-01-02,Coffee,12\n2024-01-03,Cocoa,9\n"
EXPORT = "Title,Abstract\nCoffee,It is grown in Brazil\nCocoa,It is grown in Ghana\n"
RIS = "TY  - JOUR\nTI  - Tea\nER  - \n"


def folder(**files):
    Path("in").mkdir()
    for name, content in files.items():
        data = content if isinstance(content, bytes) else content.encode()
        Path("in", name.replace("_", ".")).write_bytes(data)


def added(tartui, *arguments):
    files = tartui("add", "p", *arguments, "--json").json["files"]
    return {Path(file["file"]).name: file for file in files}


def test_among_mail_a_spreadsheet_is_one_document_and_an_export_is_records(tartui):
    folder(a_eml=bytes(mail("x")), l_csv=LEDGER, e_csv=EXPORT, b_xlsx=saved("book.xlsx"))
    files = added(tartui, "in")
    assert [files[name]["read"] for name in ("l.csv", "b.xlsx", "e.csv")] == [1, 1, 2]
    assert "read as one document" in files["l.csv"]["notes"][0]
    assert "read as records" in files["e.csv"]["notes"][0]


@pytest.mark.parametrize(
    ("beside", "arguments", "read"),
    [
        ({}, ["in/l.csv"], 2),
        ({}, ["in/l.csv", "--tables", "documents"], 1),
        ({"a_ris": RIS}, ["in"], 2),
        ({"a_txt": "A memo"}, ["in"], 1),
        ({"a_txt": "A memo"}, ["in", "--tables", "Records"], 2),
        ({"a_txt": "A memo"}, ["in", "--text-column", "description"], 2),
    ],
)
def test_naming_a_table_its_company_and_the_option_decide(tartui, beside, arguments, read):
    folder(l_csv=LEDGER, **beside)
    assert added(tartui, *arguments)["l.csv"]["read"] == read


def test_a_table_that_was_read_as_records_stays_so_when_it_grows(tartui):
    folder(l_csv=LEDGER, a_eml=bytes(mail("x")))
    added(tartui, "in/l.csv")
    Path("in/l.csv").write_text(LEDGER + "2024-01-04,Tea,3\n")
    file = added(tartui, "in")["l.csv"]
    assert (file["read"], file["merged"]) == (3, 2)


def test_the_other_reading_of_a_table_withdraws_the_first_and_keeps_its_labels(tartui):
    def labels(project="p"):
        return {record["id"]: record["decision"] for record in records(project)}

    folder(e_csv=EXPORT)
    added(tartui, "in/e.csv", "--custodian", "Lee", "--database", "Embase")
    with api.open_review("p") as review:
        review.label("1", "relevant")
    as_records = labels()
    shutil.copy("p.tartui", "colleague.tartui")
    [note] = added(tartui, "in/e.csv", "--tables", "documents")["e.csv"]["notes"]
    assert "as records is withdrawn, with 2 documents" in note
    with api.open_review("p") as review:
        review.label("e.csv", "irrelevant")
    shutil.copy("in/e.csv", "copy.csv")
    added(tartui, "in/e.csv", "copy.csv")
    api.merge("colleague", "p")
    assert labels() == labels("colleague") == {"e.csv": "irrelevant"}
    assert records()[0]["custodians"] == ["Lee"]
    for reading, expected in [("records", as_records), ("documents", {"e.csv": "irrelevant"})] * 2:
        assert added(tartui, "in/e.csv", "--tables", reading)["e.csv"]["added"] == 0
        assert labels() == expected
        assert added(tartui, "in/e.csv")["e.csv"]["skipped"] == "already added"
    assert [source["database"] for source in api.sources("p")] == ["Embase"] * 2
    assert "Only part" not in tartui("status", "p").out


def test_archives_inside_archives_are_opened_around_a_damaged_one(tartui):
    inner = zipped({"../deep.txt": "deepword", "cut.zip": zipped({"a.txt": "a"})[:40]})
    Path("a.zip").write_bytes(zipped({"in/b.zip": inner}))
    files = added(tartui, "a.zip")
    assert files["deep.txt"]["file"] == "a.zip/in/b.zip/../deep.txt"
    assert "damaged" in files["cut.zip"]["error"]
    tartui("export", "p", "-o", "all.jsonl")
    assert [record["text"] for record in read_jsonl("all.jsonl")] == ["deepword"]


@pytest.mark.parametrize("is_attached", [False, True])
def test_archives_inside_each_other_share_their_limits(tartui, monkeypatch, is_attached):
    monkeypatch.setattr(archive, "_ALWAYS_ALLOWED_MEMBERS", 8)
    inner = {f"{n}.zip": zipped({f"{m}.txt": f"{n} {m}" for m in range(3)}) for n in range(3)}
    deep = zipped({"a.txt": "a"})
    for _ in range(25):
        deep = zipped({"z.zip": deep})
    for name, content, limit in (("wide", zipped(inner), "limit of 8"), ("deep", deep, "20 deep")):
        path = Path(f"{name}.eml" if is_attached else f"{name}.zip")
        path.write_bytes(bytes(mail(name, ("a.zip", content))) if is_attached else content)
        result = tartui("add", "p", path)
        assert limit in result.out + result.err
        monkeypatch.setattr(archive, "_ALWAYS_ALLOWED_MEMBERS", 100)


@pytest.mark.parametrize(("beside", "is_read"), [("a.eml", True), ("a.txt", False)])
def test_a_text_without_a_suffix_is_read_among_mail(tartui, beside, is_read):
    Path("in").mkdir()
    Path("in", beside).write_text("From: lee@example.org\nSubject: Lunch\n\nAt noon?")
    Path("in/notes").write_text("We met in Toledo.")
    Path("in/program").write_bytes(b"\x7fELF" + bytes(range(9)) * 40)
    files = {
        Path(file["file"]).name: file for file in tartui("add", "p", "in", "--json").json["files"]
    }
    assert files["notes"]["added"] == is_read and files["program"]["skipped"]
