import tempfile
from pathlib import Path

import pytest
from conftest import read_jsonl
from hypothesis import given
from hypothesis import strategies as st
from matter_files import dat, mail, put, word, zipped

from tartui import api
from tartui.ingest.formats import read_file
from tartui.ingest.load_files.layout import load_file_at
from tartui.model.read_options import ReadOptions

HEADER = ("BEGBATES", "CUSTODIAN", "TEXTPATH", "NATIVEPATH")
VOLUME = {
    "v.dat": dat(HEADER, ("A1", "Lee; Ray", r".\text\001\a1.TXT", r"D:\out\V1\natives\A1.docx")),
    "TEXT/001/A1.txt": "Hold the price".encode("utf-16"),
    "NATIVES/A1.docx": word("Other words"),
    "v.opt": "A1,V1,IMAGES\\A1.tif,Y,,,1\r\n",
    "IMAGES/A1.tif": b"II*\0",
}


def read(content, name="a.dat"):
    return read_file(put({name: content}) / name, ReadOptions()).documents


def problems():
    return {each["id"]: each["cause"] for each in api.exceptions("p")["exceptions"]}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_the_standard_delimiters(encoding):
    header = ("Control Number", "Email From", "Email Subject", "Date Sent", "Extracted Text")
    rows = dat(header, ("A1", "Zoë", "Acme® Alþingi", "3/4/2024 1:05 PM", "One®two,\nthree"))
    [document] = read(rows.encode(encoding))
    assert (document.id, document.title) == ("A1", "Acme® Alþingi")
    assert (document.kind, document.fields["From"]) == ("mail", "Zoë")
    assert (document.text, document.date) == ("One\ntwo,\nthree", "2024-03-04 13:05")


@given(st.lists(st.lists(st.text("aþ¶ ,\"'\n", max_size=6), min_size=2, max_size=2), max_size=4))
def test_any_cells_are_split_as_written(rows):
    rows = [["x", *(cell.replace("þ\n", "") for cell in row)] for row in rows]
    doubled = ([cell.replace("þ", "þþ") for cell in row] for row in rows)
    with tempfile.TemporaryDirectory() as folder:
        path = put({"a.dat": dat(("DOCID", "B", "C"), *doubled)}, folder) / "a.dat"
        found = [cells for _, cells in load_file_at(path).rows()]
    assert found == rows or any("þ\n" in cell for row in rows for cell in row)


@pytest.mark.parametrize("packed", [False, True])
@pytest.mark.parametrize("place", ["v.dat", "DATA/v.dat"])
def test_text_natives_and_images_belong_to_their_record(packed, place):
    files = {place if name == "v.dat" else name: each for name, each in VOLUME.items()}
    api.add("p", put({"v.zip": zipped(files)}) / "v.zip" if packed else put(files))
    api.export("p", "out.jsonl")
    [record] = read_jsonl("out.jsonl")
    assert (record["id"], record["text"]) == ("A1", "Hold the price")
    assert record["custodians"] == ["Lee", "Ray"]
    assert api.search("p", "custodian:ray")["ids"] == ["A1"]
    assert api.exceptions("p")["custody"]["files"] == 1
    assert api.produce("p", "out", query="price")["natives"] == 1


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", 'DocID,Text Path\n"A,1",T\\1.txt\n'),
        ("a.dat", "Control Number|Extracted Text\n^A,1^|.\\T\\1.txt\n"),
        ("a.dat", dat(("A,1", "Lee", "T\\1.txt"))),
    ],
)
def test_other_layouts(name, content):
    put({"T/1.txt": "Split Ohio"})
    assert [(each.id, each.text) for each in read(content, name)] == [("A,1", "Split Ohio")]


@pytest.mark.parametrize(
    ("columns", "cells"),
    [
        (["BEGATTACH", "ENDATTACH"], [["A9", "A11"]] * 3),
        (["BEGATTACH", "ENDATTACH"], [["A9", "A11"], ["", ""], ["", ""]]),
        (["BEGATTACH", "ENDATTACH"], [["A10", "A11"], ["", ""], ["", ""]]),
        (["Attach Range"], [["A9 - A11"]] * 3),
        (["Parent ID"], [[""], ["a9"], ["A9"]]),
        (["Group Identifier"], [["G"]] * 3),
        (["Attachment IDs"], [["A10; A11"], [""], [""]]),
    ],
)
def test_families(columns, cells):
    rows = [[f"A{number}", "x", *own] for number, own in enumerate(cells, 9)]
    documents = read(dat(["BEGBATES", "TEXT", *columns], *rows, ["A12", "x", *[""] * len(columns)]))
    assert [each.parent for each in documents] == ["", "A9", "A9", ""]


def test_a_parent_may_come_late_be_absent_or_be_its_own_grandchild():
    rows = [("B", "A"), ("A", ""), ("C", "Z"), ("D", "E"), ("E", "D")]
    found = [(each.id, each.parent) for each in read(dat(("DOCID", "PARENTID"), *rows))]
    assert found == [("A", ""), ("B", "A"), ("C", ""), ("D", ""), ("E", "D")]


def test_no_path_leads_outside_the_folder():
    secret = put({"secret.txt": "classified"}, "outside") / "secret.txt"
    paths = [r"..\outside\secret.txt", r"T\..\..\outside\secret.txt", str(secret.resolve())]
    put({"T/own.txt": "x"})
    try:
        Path("m/link").symlink_to(secret.parent.resolve(), target_is_directory=True)
        paths.append(r"link\secret.txt")
    except OSError:  # Windows may not allow it
        pass
    rows = ((f"A{number}", "", path, path) for number, path in enumerate(paths))
    api.add("p", put({"a.dat": dat(HEADER, *rows)}) / "a.dat")
    assert api.search("p", "classified")["hits"] == 0
    assert ["outside the load file's" in c for c in problems().values()] == [True] * len(paths)


def test_what_is_missing_is_an_exception_until_it_is_there():
    rows = [("A1", "", r"T\1.txt", r"N\1.eml"), ("A2", "", r"T\2.txt", r"N\2.eml"), ("A3", "short")]
    letter = mail("Tea", "From the native", ("a.txt", b"attached"))
    api.add("p", put({"a.dat": dat(HEADER, *rows), "N/1.eml": letter}))
    unlisted = "no record is given for its attachments: a.txt"
    assert problems()["A1"] == rf"its text T\1.txt is missing; {unlisted}"
    assert "its native" in problems()["A2"]
    assert "too few" in problems()[None]
    assert api.search("p", "native NOT attached")["ids"] == ["A1"]
    api.add("p", put({"T/1.txt": "One", "T/2.txt": "Second", "N/2.eml": mail("Two")}))
    assert list(problems()) == [None]
    assert api.search("p", "second")["ids"] == ["A2"]


@pytest.mark.parametrize(("other", "is_told"), [("5/6/2024", True), ("5/26/2024", False)])
def test_the_account_says_how_doubtful_dates_are_read(other, is_told):
    rows = ["DOCID", "DATE", "Extracted Text"], ["A1", "3/4/2024", "One"], ["A2", other, "Two"]
    [line] = api.add("p", put({"a.dat": dat(*rows)}))
    assert ("3/4/2024, are read with the month first" in line) == is_told


def test_spaces_after_a_row_are_passed_over():
    content = dat(["DOCID", "Extracted Text"], ["A1", "One"], ["A2", "Two"]).replace("\r", " \r")
    assert "2 documents" in api.add("p", put({"a.dat": content}))[0]


def test_a_table_with_control_numbers_and_no_files_stays_records():
    assert read("Control Number,Title,Text\nA1,Eels,They swim\n", "a.csv")[0].kind == "record"


def test_attachments_that_have_no_record_are_an_exception():
    rows = ("DOCID", "PARENTID", "NATIVEPATH"), ("D1", "", "1.eml"), ("D2", "", "2.eml")
    natives = {f"{n}.eml": mail(f"M{n}", None, (f"{n}.txt", b"Figures")) for n in (1, 2)}
    api.add("p", put(natives | {"v.dat": dat(*rows, ("D3", "D2", "3.txt")), "3.txt": "Sums"}))
    [listed] = api.exceptions("p")["exceptions"]
    assert (listed["id"], listed["cause"]) == (
        "D1",
        "no record is given for its attachments: 1.txt",
    )
    api.add("p", "m/1.eml")
    assert api.search("p", "figures")["hits"] == 1
