from pathlib import Path

from test_readers import zipped

from tartui.ingest.formats import read_file
from tartui.model.read_options import ReadOptions


def part(*paragraphs):
    inner = "".join(f"<w:p>{paragraph}</w:p>" for paragraph in paragraphs)
    return f'<w:part xmlns:w="urn:w" xmlns:mc="urn:mc">{inner}</w:part>'


def run(text, style=""):
    return f"<w:r><w:rPr>{style}</w:rPr><w:t>{text}</w:t></w:r>"


def links(*targets):
    inner = "".join(f'<Relationship Type="urn:x/{kind}" Target="{to}"/>' for kind, to in targets)
    return f"<Relationships>{inner}</Relationships>"


def text_of(parts):
    Path("a.docx").write_bytes(zipped(parts))
    return read_file(Path("a.docx"), ReadOptions()).documents[0].text


def test_the_parts_are_those_that_the_file_names_and_each_is_read_once():
    parts = {
        "_rels/.rels": links(("officeDocument", "/text/main.xml")),
        "text/_rels/main.xml.rels": links(
            ("footer", "../end.xml"), ("header", "odd.xml"), ("header", "even.xml")
        ),
        "text/main.xml": part(run("Minutes")),
        "text/odd.xml": part(run("Draft")),
        "text/even.xml": part(run("Draft")),
        "end.xml": part(run("Board only")),
        "word/footnotes.xml": part(run("See the annex")),
    }
    assert text_of(parts) == "Minutes\nSee the annex\nDraft\nBoard only"


def test_a_text_box_stands_apart_and_once():
    box = f"<w:txbxContent><w:p>{run('aside')}</w:p></w:txbxContent>"
    both = f"<mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback>"
    document = part(run("left") + both + run("right"))
    assert text_of({"word/document.xml": document}).split() == ["left", "aside", "right"]


def test_a_power_is_not_glued_to_its_base():
    up = '<w:vertAlign w:val="superscript"/>'
    document = part(run("10") + run("-", up) + run("6", up) + run(" on the 1") + run("st", up))
    assert text_of({"word/document.xml": document}) == "10^-6 on the 1st"
