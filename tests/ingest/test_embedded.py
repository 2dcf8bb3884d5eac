"""Files inside PDFs, and the drawings in Office files that are not read."""

from pathlib import Path

import pytest
from fpdf import FPDF
from test_sources import records

from tartui import api
from tests.matter_files import mail, put, word, zipped

ADVICE = "Counsel advises that the barley contract is void for want of a signature."


def portfolio(password=None, **files):
    pdf = FPDF()
    if password:
        pdf.set_encryption("owner", password)
    pdf.set_font("helvetica")
    for text in ("A cover page", "A list of contents"):
        pdf.add_page()
        pdf.text(20, 100, text)
    for name, content in files.items():
        name = name.replace("_", ".")
        if name.startswith("clipped"):
            pdf.file_attachment_annotation(None, 20, 20, bytes=content, basename=name)
        else:
            pdf.embed_file(bytes=content, basename=name)
    return bytes(pdf.output())


def sum_of(project="p"):
    found = api.exceptions(project)
    return found["custody"]["files"], [each["cause"] for each in found["exceptions"]]


def test_embedded_files_are_attachments_of_a_pdf_whether_it_is_loose_or_attached():
    loose = portfolio(
        a_docx=word(ADVICE), b_eml=mail("Oats"), c_zip=word("")[:50], d_joboptions=b"<<>>",
        clipped_txt=b"A note on rye",
    )  # fmt: skip
    attached = portfolio(inner_pdf=portfolio(deep_txt=b"A note on spelt"))
    put({"a.pdf": loose, "b.eml": mail("See", None, ("b.pdf", attached))})
    assert "2 pages, 4 attachments" in api.add("p", "m")[0]
    found = {record["id"]: record for record in records()}
    assert {id: record["parent"] for id, record in found.items() if record["parent"]} == {
        **{f"a.pdf#1/{n}": "a.pdf#1" for n in range(1, 5)},
        "b.eml/1": "b.eml",
        "b.eml/1/1": "b.eml/1",
        "b.eml/1/1/1": "b.eml/1/1",
    }
    texts = [found[id]["text"] for id in ("a.pdf#1/1", "a.pdf#1/4", "b.eml/1/1/1")]
    assert texts == [ADVICE, "A note on rye", "A note on spelt"]
    assert found["b.eml/1/1/1"]["paths"][0].endswith("b.eml/b.pdf/inner.pdf/deep.txt")
    files, causes = sum_of()
    assert (files, len(causes)) == (9, 1)


def test_a_portfolio_that_is_saved_anew_or_unlocked_keeps_its_documents():
    content = portfolio("outer", a_txt=b"A note on rye", b_pdf=portfolio("inner"))
    put({"a.pdf": content})
    api.add("p", "m", password="outer")
    put({"a.pdf": content + b"\n%saved\n"})
    api.add("p", "m", password="outer")
    assert [record["text"] for record in records()[2:]] == ["A note on rye", ""]
    put({"a.pdf": portfolio(b_pdf=portfolio("inner"))}, "n")
    api.add("q", "n")
    api.add("q", "n", password="inner")
    assert sum_of("q") == (2, [])


@pytest.mark.parametrize(
    ("tags", "natives"), [([], [".pdf", ".docx", ".txt"]), (["privileged"], [".txt"])]
)
def test_a_portfolio_is_produced_as_a_family_and_gives_no_withheld_file_away(tags, natives):
    put({"a.pdf": portfolio(a_docx=word(ADVICE), b_txt=b"A note on rye")})
    api.add("p", "m")
    with api.open_review("p") as review:
        review.label("a.pdf#2", "relevant")
        review.label("a.pdf#1/1", "irrelevant", tags=tags)
    api.produce("p", "V", prefix="A")
    assert [path.suffix for path in sorted(Path("V").glob("NATIVES/*/*"))] == natives
    texts = [path.read_text("utf-8") for path in sorted(Path("V").glob("TEXT/*/*"))]
    assert ["barley" in text for text in texts] == [False, not tags, False]


def test_metafiles_are_counted_unless_they_only_show_an_object_or_another_picture():
    link = '<Relationship Type="http://x/relationships/oleObject" Target="o.bin"/>'
    parts = {f"word/media/{name}": b"x" for name in ("1.emf", "2.WMF", "3.emz")}
    parts["word/_rels/header1.xml.rels"] = f"<Relationships>{link}</Relationships>"
    twice = r"{\*\shppict{\pict\emfblip 00}}{\nonshppict{\pict\wmetafile8 00}}"
    put({"a.docx": zipped(parts, word("A memo")), "b.rtf": rf"{{\rtf1 A letter {twice}}}"})
    lines = api.add("p", "m")
    assert lines[0].endswith("embedded and not read: 2 Windows metafiles")
    assert lines[1].endswith("embedded and not read: 1 Windows metafile")
