"""fixtures/office.zip holds a synthetic memo, deck and workbook, as LibreOffice 7.4 saved them."""

import struct
import zipfile
import zlib
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from outlook_files import compound
from test_natives import mail
from test_readers import read, zipped
from test_word import links, part, run

from tartui.ingest.formats import whole_text
from tartui.ingest.office.compound import unwrapped
from tartui.ingest.office.old_formats import _objects_on_slides
from tartui.ingest.office.pictures import _pictures
from tartui.ingest.office.rtf import rtf_text
from tartui.ingest.office.text import OfficeText
from tartui.model.errors import TartuiError
from tartui.model.read_options import ReadOptions

OFFICE = Path(__file__).parents[1] / "fixtures" / "office.zip"
MEMO = "Łódź 東京 noteword commentword headerword footerword deletedword"
DECK = "noteword commentword footerword hiddenword"
BOOK = "12 commentword hiddenword"
WORDS = {
    **{f"memo.{suffix}": MEMO for suffix in ("doc", "docx", "rtf", "odt")},
    **{f"deck.{suffix}": DECK for suffix in ("ppt", "pptx", "odp")},
    **{f"book.{suffix}": f"{BOOK} headerword footerword" for suffix in ("xlsx", "ods")},
    "book.xls": BOOK,
}


def saved(name):
    with zipfile.ZipFile(OFFICE) as archive:
        return archive.read(name)


def packed(name, content):
    """As Windows' packager wraps a file."""
    size = struct.pack("<I", len(content))
    return b"\x02\0%s\0C:\\%s\0\0\0\x03\0\x02\0\0\0T\0%s%s" % (name, name, size, content)


@pytest.mark.parametrize("name", WORDS)
def test_all_that_a_file_says_is_kept_once_and_its_sentences_stay_whole(name):
    Path(name).write_bytes(saved(name))
    text = whole_text(Path(name), ReadOptions())
    assert "The price stays low" in text
    assert {word: text.count(word) for word in WORDS[name].split()} == dict.fromkeys(
        WORDS[name].split(), 1
    )


def test_each_is_one_attachment_whatever_it_is_called():
    files = [(f"file{number}.bin", saved(name)) for number, name in enumerate(WORDS)]
    documents = read("a.eml", bytes(mail("x", *files))).documents
    assert ["The price stays low" in d.text for d in documents[1:]] == [True] * len(WORDS)


@pytest.mark.parametrize("name", WORDS)
def test_half_a_file_is_read_or_refused_plainly(name):
    content = saved(name)
    try:
        assert read(name, content[: len(content) // 2]).documents
    except TartuiError as error:
        assert "damaged" in str(error)


def test_embedded_files_and_alt_chunks_are_text_and_an_unread_one_is_named():
    parts = {
        "word/document.xml": part(run("Cover")),
        "word/_rels/document.xml.rels": links(("aFChunk", "more.html")),
        "word/more.html": "<html><body><nav>chunkword</nav></body></html>",
        "word/embeddings/book.xlsx": saved("book.xlsx"),
        "word/embeddings/oleObject1.bin": compound(
            {"\x01Ole10Native": bytes(4) + packed(b"m.eml", bytes(mail("mailword")))}
        ),
        "word/embeddings/oleObject2.bin": compound({"Equation Native": b"x"}),
    }
    contents = read("a.docx", zipped(parts))
    [document] = contents.documents
    assert all(word in document.text for word in ("chunkword", "hiddenword", "mailword", "ann@"))
    assert contents.notes == [
        "embedded and not read: oleObject2.bin (an object of another program)"
    ]


def test_an_object_on_an_old_slide_is_found_and_its_macros_are_not():
    def record(content):
        content = struct.pack("<I", len(content)) + zlib.compress(content)
        return struct.pack("<HHI", 0x10, 0x1011, len(content)) + content

    sheet, macros = compound({"Package": b"packedword"}), compound({"PROJECTwm": b"Module1"})
    stream = struct.pack("<HHI", 15, 1000, 3) + b"abc" + record(macros) + record(sheet)
    [held] = _objects_on_slides(stream)
    assert [each.data() for each in unwrapped(held)] == [b"packedword"]


def test_a_picture_in_an_old_workbook_is_put_together():
    png = b"\x89PNG" + bytes(range(200))
    blip = b"\0\x6e\x1e\xf0" + struct.pack("<I", 17 + len(png)) + bytes(17) + png
    blip += b"\x40\x3d\x1a\xf0" + struct.pack("<I", 50) + bytes(49) + b"\xfe"  # an empty EMF
    records = ((0x809, b""), (0xEB, blip[:99]), (0x3C, blip[99:]), (0xFC, b"a"), (0x3C, b"b"))
    stream = b"".join(struct.pack("<HH", kind, len(data)) + data for kind, data in records)
    Path("a.xls").write_bytes(compound({"Workbook": stream}))
    office = OfficeText("xls", "")
    assert [held.data() for held in _pictures(Path("a.xls"), office)] == [png]
    assert office.metafiles == 1


def test_files_embedded_in_each_other_have_a_limit():
    content = zipped({"word/document.xml": part(run("innermost"))})
    for _ in range(22):
        content = zipped({"word/document.xml": part(run("x")), "word/embeddings/a.docx": content})
    contents = read("a.docx", content)
    assert "innermost" not in contents.documents[0].text
    assert "nested over the limit" in contents.notes[0]


@pytest.mark.parametrize(
    ("written", "text"),
    [
        (rb"{\fonttbl{\f1\fcharset128 M;}}\f1\'93\'8c\'8b\'9e", "東京"),
        (rb"\ansicpg1250\'b3\uc2\u380\'bf?a\uc0\u-10240\u-8398", "łża𐌲"),
        (rb"{\field{\*\fldinst HYPERLINK x}{\fldrslt link}} \{a\\\}", "link {a\\}"),
        (rb"a{\pict\bin3 }{x}b", "ab"),
        (rb"a{\deleted b}{\deleted c}d", "ad\nDeleted: bc"),
        (rb"a{\shp{\*\shpinst{\sp{\sn x}}{\shptxt box}}}b", "ab\nbox"),
    ],
)
def test_rtf(written, text):
    assert rtf_text(rb"{\rtf1 %s}" % written).text == text


def test_a_file_embedded_in_rtf():
    data = (b"\x01\x05\0\0Package\0" + packed(b"n.txt", b"packedword")).hex().encode()
    content = rb"{\rtf1 See{\object\objemb{\*\objdata %s}}}" % data
    assert read("a.doc", content).documents[0].text == "See\n\npackedword"


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.text(st.characters(exclude_categories=("C", "Z"))))
def test_any_text_comes_back_from_rtf(text):
    units = struct.iter_unpack("<h", text.encode("utf-16-le"))
    assert rtf_text(b"{\\rtf1 %s}" % b"".join(rb"\u%d?" % unit for unit in units)).text == text
