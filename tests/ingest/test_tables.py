import csv
import io
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tartui.ingest.formats import read_file
from tartui.ingest.tables.cells import split_rows
from tartui.model.document import Decision
from tartui.model.errors import TartuiError
from tartui.model.read_options import ReadOptions
from tartui.model.text import clean

YES, NO = Decision.RELEVANT, Decision.IRRELEVANT


def read(content, encoding="utf-8", **options):
    Path("t.csv").write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
    return read_file(Path("t.csv"), ReadOptions(**options))


def pairs(reading):
    return [(document.title, document.text) for document in reading.documents]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "content",
    [
        'title,abstract\nMüller’s,"a, b"\nBeta,c\n',
        "Title;Abstract\r\nMüller’s;a, b\r\nBeta;c",
        "TI\tAB\nMüller’s\ta, b\t\nBeta\tc\t\n",
        "Document Title|Abstract Note\rMüller’s|a, b\rBeta|c\r",
        'My search, 2024\n\n ABSTRACT , Article_Title ,,\n"a, b",Müller’s,,\n,,,\n\nc,Beta,,\n',
        "sep=;\ntitle;abstract\nMüller’s;a, b\ntitle;abstract\nBeta;c\n",
        'Title,Screening export\ntitle,abstract\nMüller’s, "a, b" \nBeta, c\n',
    ],
)
def test_files_as_people_save_them_read_alike(content, encoding):
    assert pairs(read(content, encoding)) == [("Müller’s", "a, b"), ("Beta", "c")]


@pytest.mark.parametrize("title", ["Müller", "Children’s", "été à Noël", "5 µg ± 2°C"])
def test_a_single_accent_is_enough_for_windows_1252(title):
    assert pairs(read(f"title\n{title}\n", "cp1252")) == [(title, "")]


def test_another_encoding_can_be_named():
    Path("t.csv").write_bytes("title\nCafé\n".encode("mac_roman"))
    assert pairs(read_file(Path("t.csv"), ReadOptions(encoding="mac_roman"))) == [("Café", "")]
    for name, cause in [("klingon", "no encoding is called"), ("utf-8", "another encoding")]:
        with pytest.raises(TartuiError, match=cause):
            read_file(Path("t.csv"), ReadOptions(encoding=name))


def test_a_row_with_too_many_cells_loses_no_text_and_gets_no_label():
    reading = read("title,abstract,label\nA,a,1\nB,one, two,0\nC\nD,d,0\n")
    assert pairs(reading) == [("A", "a"), ("B", "one, two"), ("C", ""), ("D", "d")]
    assert reading.labels == [YES, None, None, NO]
    assert "more cells than the header, joined to the text and unlabelled: line 3" in reading.notes


def test_placeholders_are_no_abstracts_and_html_becomes_text():
    rows = ["NA", "[No abstract available]", "<p>H<sub>2</sub>O &amp; p<0.05</p>", "a<b and c>d"]
    assert pairs(read("title\n&lt;i&gt;R&amp;D&lt;/i&gt;\n")) == [("R&D", "")]
    reading = read("title,abstract\n" + "".join(f"<i>T</i>,{row}\n" for row in rows))
    assert pairs(reading) == [("T", ""), ("T", ""), ("T", "H2O & p<0.05"), ("T", "a<b and c>d")]


def test_details_have_standard_names_and_spellings():
    header = "Title,DOI,Publication Date,Volume,Page start,Page end,PubMed ID,ISSN"
    row = 'T,https://doi.org/10.1000/AB%3C1,4/3/2024,7,12,19,0,="0123"'
    assert read(f"{header}\n{row}\n").documents[0].details == {
        "format": "csv", "doi": "10.1000/ab<1", "year": "2024", "volume": "7", "pages": "12-19",
        "issn": "0123",
    }  # fmt: skip


def test_stray_quotes_stay_text_and_swallow_no_row():
    assert pairs(read('title;abstract\n"Hidden" costs;x\n')) == [('"Hidden" costs', "x")]
    tabs = 'title\tabstract\n"Open\tone\nSecond\ttwo\n'
    assert pairs(read(tabs)) == [('"Open', "one"), ("Second", "two")]


def test_one_column_is_not_cut_at_commas():
    assert pairs(read("title\nSleep, diet; age\nB\n")) == [("Sleep, diet; age", ""), ("B", "")]


def test_a_cell_of_a_megabyte():
    assert len(read(f'title,text\nA,"{"word, " * 200_000}x"\n').documents[0].text) == 1_200_001


@pytest.mark.parametrize("last", ["Total,,3", "Grand total:,2,", ",TOTAL,1.5", "Total (n = 2)"])
def test_a_last_row_of_totals_is_skipped_and_reported(last):
    reading = read(f"title,abstract,cited\nTotal,,1\nB,b,2\n{last}\n")
    assert [d.title for d in reading.documents] == ["Total", "B"]
    assert reading.remarks() == ["skipped a row of totals: line 4"]


@pytest.mark.parametrize("last", ["Total hip replacement,,3", "Total,A film.,", "Summer,,"])
def test_a_last_record_may_begin_like_a_total(last):
    reading = read(f"title,abstract,cited\nB,b,2\n{last}\n")
    assert (len(reading.documents), reading.remarks()) == (2, [])


@pytest.mark.parametrize("end", ["", "\n"])
@pytest.mark.parametrize("table", ["title,abstract\nA,a\nB,b", "title\nA\nB"])
def test_a_code_fence_around_a_table_is_skipped_and_reported(table, end):
    reading = read(f"```csv\n{table}\n```{end}")
    assert [d.title for d in reading.documents] == ["A", "B"]
    assert reading.remarks() == ["skipped a code fence: lines 1, 5"]


def test_a_chat_around_fenced_tables_gives_no_record():
    fenced = '```\ntitle,abstract\nA,"see\n```\nx"\n```\nAnd more:\n~~~\nB,b\n~~~\nAnything else?'
    reading = read(f"Here it is:\n{fenced}")
    assert [(d.title, d.text) for d in reading.documents] == [("A", "see\n```\nx"), ("B", "b")]
    assert "skipped text after the code fence: lines 8, 12" in reading.remarks()


def test_what_is_skipped_is_reported():
    reading = read("Export\nid,title,abstract\n1,A,a\nnot yet screened\n2,,\nTotal,,\n---\n")
    assert [d.id for d in reading.documents] == ["1", "2"]
    notes = " ".join(reading.remarks())
    assert "above the header: line 1" in notes
    assert "remark between records: lines 4, 6, 7" in notes
    assert "1 record with neither title nor text" in notes


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"\n\n", "empty"),
        (bytes(range(256)) * 4, "binary"),
        ("title,abstract\n", "no records"),
        ("a,b\n1,2\n", "no title or text column among: a, b"),
        ('title,abstract\nA,a\nB,"cut in the mid', "line 3: a quote opens"),
        ("title,abstract,year\nA,a,1\nB,cut in the mid", "line 3: the last row is incomplete"),
        ("title,abstract\nA,one, two\n", "line 2: 3 cells under a header of 2"),
    ],
)
def test_bad_files_name_the_cause(content, cause):
    with pytest.raises(TartuiError, match=cause):
        read(content)


def test_columns_can_be_named_and_the_rest_are_kept():
    reading = read("k,h,b,x,x\n7,H,B,1,2\n", id_column="K", title_column="h", text_column="b")
    (document,) = reading.documents
    assert (document.id, document.title, document.text) == ("7", "H", "B")
    assert list(document.fields.values()) == ["7", "1", "2"]
    with pytest.raises(TartuiError, match="no column 'body'"):
        read("title,abstract\nA,a\n", text_column="body")


@pytest.mark.parametrize(
    ("column", "cells", "relevant", "labels"),
    [
        ("included", ["Yes", "no", ""], (), [YES, NO, None]),
        ("label", ["1E+00", "０", "NaN"], (), [YES, NO, None]),
        ("Label", ["1.0", "0", "-1"], (), [YES, NO, None]),
        ("decision", ["Include", "not_relevant", "Maybe"], (), [YES, NO, Decision.MAYBE]),
        ("label", ["sports", "politics", "1"], (), [None] * 3),
        ("label", ["0", "1", "2"], (), [None] * 3),
        ("label", ["1", "-1", ""], ["1"], [YES, NO, None]),
        ("label", ["relevant", "not relevant"], ["relevant"], [YES, NO]),
        ("label", ["tea Coffee", "coffee-pot", ""], ["coffee"], [YES, NO, NO]),
        ("label", ["tea; coffee", "coffee pot"], ["coffee"], [YES, NO]),
    ],
)
def test_only_clear_labels_count(column, cells, relevant, labels):
    content = f"title,{column}\n" + "".join(f"T,{cell}\n" for cell in cells)
    assert read(content, relevant=relevant).labels == labels


def test_a_review_tools_column_outranks_the_original_labels():
    assert read("title,included,asreview_label\nA,0,1\n").labels == [YES]


@given(
    st.lists(st.lists(st.text('ab ,;"\t\n'), min_size=2, max_size=4), max_size=5),
    st.sampled_from(",;\t"),
)
def test_what_the_csv_module_writes_reads_back(rows, delimiter):
    rows = [[cell.strip() for cell in row] for row in rows]
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=delimiter).writerows(rows)
    assert [
        cells for _, cells in split_rows(io.StringIO(buffer.getvalue(), None), delimiter)
    ] == rows


@given(st.text('ab,"\n'))
def test_any_text_is_refused_or_loses_no_letter(text):
    try:
        cells = "".join(cell for _, row in split_rows(io.StringIO(text), ",") for cell in row)
    except TartuiError as error:
        assert "never closes" in str(error)
    else:
        assert [c for c in cells if c in "ab"] == [c for c in text if c in "ab"]


@given(st.text(st.characters(max_codepoint=0x2100)))
def test_cleaned_text_holds_no_control_character(text):
    assert not any((c < " " and c not in "\n\t") or "\x7f" <= c <= "\x9f" for c in clean(text))
    assert clean(clean(text)) == clean(text)
