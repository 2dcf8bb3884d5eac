import io
import json
import sqlite3
import tracemalloc
import zipfile
from contextlib import closing
from datetime import date
from pathlib import Path

import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from tartui.ingest.contents import Annotation
from tartui.ingest.formats import read_file
from tartui.ingest.office.reading import office_text
from tartui.ingest.recognition import Format
from tartui.ingest.text.markup import plain_text
from tartui.model.document import Decision
from tartui.model.errors import TartuiError
from tartui.model.read_options import ReadOptions

YES, NO, MAYBE = Decision.RELEVANT, Decision.IRRELEVANT, Decision.MAYBE


def read(name, content=None, **options):
    path = Path(name)
    if content is not None:
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_file(path, ReadOptions(**options))


def pairs(contents):
    return [(document.title, document.text) for document in contents.documents]


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


# The same two references in each format.
REFERENCES = {
    "ris": "TY  - JOUR\nT1  - Café sleep\nA1  - Li, A\nA1  - Ng, B\nN2  - One long\ntext\n"
    "JF  - Rest\nY1  - 2019///\nSP  - 1\nEP  - 9\nDO  - doi:10.1/X\nER  - \n\n"
    "TY  - JOUR\nTI  - Beta\nAB  - NA\nER  -\n",
    "medline": "\nPMID- 1\nTI  - Café\n      sleep\nAB  - One long\n      text\nFAU - Li, A\n"
    "FAU - Ng, B\nJT  - Rest\nDP  - 2019 Jan\nPG  - 1-9\nLID - S1 [pii]\nLID - 10.1/X [doi]\n\n"
    "PMID- 2\nTI  - Beta\n",
    "ovid": "<1>\nVN  - Ovid\nTI  - Café sleep\nAU  - Li, A\nAU  - Ng, B\nAB  - One long text\n"
    "SO  - Rest\nYR  - 2019\nPG  - 1-9\nDO  - https://dx.doi.org/10.1/X\n\n"
    "<2>\nVN  - Ovid\nTI  - Beta\n",
    "wos": "FN Clarivate\nVR 1.0\nPT J\nAU Li, A\n   Ng, B\nTI Café\n   sleep\nSO Rest\n"
    "AB One long\n   text\nPY 2019\nBP 1\nEP 9\nDI 10.1/X\nER\n\nPT J\nTI Beta\nER\n\nEF",
    "wos_tab": "PT\tAU\tTI\tSO\tAB\tPY\tBP\tEP\tDI\tUT\n"
    "J\tLi, A; Ng, B\tCafé sleep\tRest\tOne long text\t2019\t1\t9\t10.1/X\tW1\t\n"
    "J\t\tBeta\t\t\t\t\t\t\tW2\t\n",
    "embase": '"SEARCH QUERY","x"\n\n"TITLE","Café sleep"\n"AUTHOR NAMES","Li, A","Ng, B"\n'
    '"SOURCE TITLE","Rest"\n"PUBLICATION YEAR","2019"\n"FIRST PAGE","1"\n"LAST PAGE","9"\n'
    '"ABSTRACT","One long text"\n"DOI","10.1/X"\n\n"TITLE","Beta"\n',
    "cochrane": "Record #1 of 2\nID: CN-1\nAU: Li, A\nAU: Ng, B\nTI: Café sleep\nSO: Rest\n"
    "YR: 2019\nPG: 1-9\nDOI: 10.1/X\nAB: One long text\n\n\nRecord #2 of 2\nID: CN-2\nTI: Beta\n",
    "dimensions": '"About the data: exported on Oct 31"\nRank,DOI,Title,Abstract,'
    "Source title/Anthology title,PubYear,Pagination,Authors\n"
    '1,10.1/X,Café sleep,One long text,Rest,2019,1-9,"Li, A; Ng, B"\n2,,Beta,,,,,\n',
    "europe_pmc": '{"hitCount": 2, "resultList": {"result": [{"title": "Café sleep", '
    '"abstractText": "One long text", "authorString": "Li, A; Ng, B", "journalTitle": "Rest", '
    '"doi": "10.1/X", "pubYear": "2019", "pageInfo": "1-9"}, {"title": "Beta"}]}}',
    "crossref": '{"status": "ok", "message": {"items": [{"title": ["Café sleep"], "DOI": "10.1/X", '
    '"abstract": "<jats:p>One long text</jats:p>", "container-title": ["Rest"], "page": "1-9", '
    '"author": [{"family": "Li", "given": "A"}, {"family": "Ng", "given": "B"}], '
    '"issued": {"date-parts": [[2019]]}}, {"title": ["Beta"]}]}}',
    "enw": "%T Café sleep\n%A Li, A\n%A Ng, B\n%J Rest\n%X One long\ntext\n%D 2019\n%P 1–9\n"
    "%R 10.1/X\n\n%0 Book\n%T Beta\n",
    "refworks": "RT Journal Article\nA1 Li, A\nA1 Ng, B\nT1 Café sleep\nJF Rest\nYR 2019\nSP 1\n"
    "OP 9\nAB One long text\nDO 10.1/X\n\nRT Book\nT1 Beta\n",
    "bibtex": "@string{r = {Rest}}\n@Article{a, Title = {{Caf\\'{e}} \\emph{sleep}}, journal = r,\n"
    'author = "Li, A and Ng, B", abstract = {One long\n  text}, year = 2019, pages = {1--9},\n'
    "doi = {10.1/X}}\n@book{a, title = {Beta}, note = {x}, note = {y}}\n",
    "endnote": '<?xml version="1.0"?><xml><records><record><contributors><authors><author>Li, A'
    "</author><author><style>Ng, B</style></author></authors></contributors><titles><title>"
    "<style>Café </style><style>sleep</style></title><secondary-title>Rest</secondary-title>"
    "</titles><pages>1-9</pages><dates><year>2019</year></dates><abstract>One long\x0btext"
    "</abstract><electronic-resource-num>10.1/X</electronic-resource-num></record>"
    "<record><titles><title>Beta</title></titles></record></records></xml>",
    "pubmed": "<PubmedArticleSet><PubmedArticle><MedlineCitation><Article><Journal><Title>Rest"
    "</Title><JournalIssue><PubDate><MedlineDate>2019 Jan-Feb</MedlineDate></PubDate>"
    "</JournalIssue></Journal><ArticleTitle>Café <i>sleep</i></ArticleTitle><Pagination>"
    "<MedlinePgn>1-9</MedlinePgn></Pagination><Abstract><AbstractText>One long text"
    "</AbstractText></Abstract><AuthorList><Author><LastName>Li</LastName><ForeName>A</ForeName>"
    "</Author><Author><LastName>Ng</LastName><ForeName>B</ForeName></Author></AuthorList>"
    "</Article></MedlineCitation><PubmedData><ReferenceList><Reference><ArticleIdList>"
    '<ArticleId IdType="doi">10.9/cited</ArticleId></ArticleIdList></Reference></ReferenceList>'
    '<ArticleIdList><ArticleId IdType="doi">10.1/X</ArticleId></ArticleIdList></PubmedData>'
    "</PubmedArticle><PubmedBookArticle><BookDocument><Book><BookTitle>Beta</BookTitle></Book>"
    "</BookDocument></PubmedBookArticle></PubmedArticleSet>",
    "jsonl": '{"title": "Café sleep", "abstract": "One long text", "authors": ["Li, A", "Ng, B"], '
    '"journal": "Rest", "year": 2019, "pages": "1-9", "doi": "10.1/X"}\n\n'
    '{"title": "Beta", "abstract": null}\n',
    "csl": '[\n{"title": "Café sleep", "abstract": "One long text", "container-title": "Rest",\n'
    '"author": [{"family": "Li", "given": "A"}, {"family": "Ng", "given": "B"}], "page": "1-9",\n'
    '"issued": {"date-parts": [[2019, 1]]}, "DOI": "10.1/X"},\n{"title": "Beta"}]',
}


@pytest.mark.parametrize(("encoding", "line_end"), [("utf-8", "\n"), ("utf-16", "\r\n")])
@pytest.mark.parametrize("kind", REFERENCES)
def test_each_format_is_known_by_its_content_and_reads_alike(kind, encoding, line_end):
    contents = read("export.txt", REFERENCES[kind].replace("\n", line_end).encode(encoding))
    assert pairs(contents) == [("Café sleep", "One long text"), ("Beta", "")]
    first = contents.documents[0]
    assert (first.authors, first.source) == ("Li, A; Ng, B", "Rest")
    assert [first.details[name] for name in ("doi", "year", "pages")] == ["10.1/x", "2019", "1-9"]


@pytest.mark.parametrize(
    "content",
    [
        "TY  - JOUR\nTI  - A\n\nTY  - JOUR\nTI  - B\n",
        "1.\nTY  - JOUR\nTI  - A\nER  - \n\nC1  - Embase\n\n2.\nTY  - JOUR\nTI  - B\nER  - \n",
        "TY - JOUR\nTI - A\nER -\nTY - JOUR\nTI - B\nER\n",
        "TI  - A\nTY  - JOUR\nER  - \nTI  - B\nER  - \n",
        "\ufeffTY  - JOUR\rTI  - A\rER  - \r\ufeffTY  - JOUR\rTI  - B\rER  - \r",
    ],
)
def test_ris_records_are_found_however_they_are_set_off(content):
    contents = read("a.RIS", content)
    assert pairs(contents) == [("A", ""), ("B", "")]
    assert [set(document.fields) - {"TY"} for document in contents.documents] == [set(), set()]


def test_ris_keeps_repeated_and_unknown_tags_and_accounts_for_other_lines():
    contents = read(
        "a.ris",
        "Provider: X\nTY  - JOUR\nAB  - Aims.\nAB  - Results\nCI - 95%\nKW  - a\nb\nKW  - c\n"
        "ZZ  - own\nPY  - in press\nER  - \nLink\n",
    )
    (document,) = contents.documents
    assert document.text == "Aims.\nResults CI - 95%"
    assert document.fields == {"TY": "JOUR", "KW": "a\nb\nc", "ZZ": "own", "PY": "in press"}
    assert contents.skips == [(1, "outside any record"), (12, "outside any record")]


def test_bibtex_keeps_percent_signs_and_reports_a_broken_entry():
    contents = read(
        "a.bib",
        '@article{a, title={50% of M{\\"u}ller \\& $\\alpha$ cost $5 or $6}}\n\n'
        "@article{b, title={Open\n\n@article{c, title={Last}}\n",
    )
    assert pairs(contents) == [("50% of Müller & α cost $5 or $6", ""), ("Last", "")]
    assert contents.skips == [(3, "a broken entry")]


def test_xml_entities_reach_no_other_file():
    secret = Path("secret").resolve()
    secret.write_text("hidden", encoding="utf-8")
    content = (
        f'<!DOCTYPE xml [<!ENTITY e SYSTEM "{secret.as_uri()}">]><xml><records><record>'
        "<titles><title>A &e;</title></titles></record></records></xml>"
    )
    assert pairs(read("a.xml", content)) == [("A &e;", "")]


@pytest.mark.parametrize("header", ["Title", "text", "abstract"])
def test_a_text_file_may_be_a_table_of_one_column(header):
    assert len(read("a.txt", f"{header}\nSleep, diet\nAge\n").documents) == 2


def test_a_page_may_declare_its_encoding():
    page = '<html><head><meta charset="shift_jis"><title>肺がんの早期発見</title></head><body><p>A'
    assert read("a.html", page.encode("shift_jis")).documents[0].title == "肺がんの早期発見"


@pytest.mark.parametrize("separator", ";\t")
def test_embases_rows_may_be_saved_again_by_excel(separator):
    content = REFERENCES["embase"].replace('","', f'"{separator}"')
    assert pairs(read("a.csv", content)) == [("Café sleep", "One long text"), ("Beta", "")]


def test_a_column_of_labels_outranks_rayyans_notes_which_fill_its_gaps():
    vote = '"RAYYAN-INCLUSION: {""A""=>""Excluded""}"'
    contents = read("a.csv", f"title,label,notes\nA,1,{vote}\nB,,{vote}\nC,1,\n")
    assert contents.labels == [YES, NO, YES]


def test_styled_words_are_not_glued_to_their_neighbours():
    assert plain_text("Role of<i>E. coli</i>in H<sub>2</sub>O") == "Role of E. coli in H2O"
    assert plain_text("<i>p</i>Value of <i>RNA</i>s") == "pValue of RNAs"


@pytest.mark.parametrize("name", ["a.xml", "a.docx", "a.rss"])
def test_xml_entities_do_not_multiply(name):
    steps = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    body = {
        "a.xml": "<xml><records><record><abstract>A &e9;</abstract></record></records></xml>",
        "a.docx": WORD.replace("two", "&e9;"),
        "a.rss": "<rss><channel><item><title>A &e9;</title></item></channel></rss>",
    }[name]
    xml = f'<?xml version="1.0"?>\n<!DOCTYPE x [<!ENTITY e0 "ha">{steps}]>\n{body}'
    with pytest.raises(TartuiError, match="XML"):
        read(name, zipped({"word/document.xml": xml}) if name == "a.docx" else xml)


def test_a_member_that_understates_its_size_is_not_unpacked():
    content = bytearray(zipped({"word/document.xml": b" " * 50_000_000}))
    at = content.rindex(b"PK\x01\x02") + 24
    content[at : at + 4] = (10_000).to_bytes(4, "little")
    Path("a.docx").write_bytes(content)
    tracemalloc.start()
    with pytest.raises(TartuiError, match="damaged"):
        office_text((Path("a.docx"), Format.WORD), lambda: None)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10_000_000


def test_json_lines_may_differ_in_keys_and_bad_ones_are_reported():
    contents = read("a.jsonl", '{"title": "A", "text": "a"}\n{oops\n{"abstract": "b", "n": [1]}\n')
    assert pairs(contents) == [("A", "a"), ("", "b")]
    assert [line for line, _ in contents.skips] == [2]


def test_a_workbook_gives_all_its_sheets_of_records():
    with xlsxwriter.Workbook("a.xlsx") as book:
        book.add_worksheet("Cover").write_column(0, 0, ["Description", "My search"])
        for name in "AB":
            sheet = book.add_worksheet(name)
            sheet.write(1, 1, "Search results")
            sheet.write_row(3, 1, ["ID", "Title", "Abstract", "Date", "Included"])
            sheet.write_row(4, 1, [7, name, "text", None, name == "A"])
            sheet.write(4, 4, date(2020, 1, 31), book.add_format({"num_format": "d/m/yy"}))
    contents = read("a.xlsx")
    assert pairs(contents) == [("A", "text"), ("B", "text")]
    assert (contents.documents[0].id, contents.documents[0].date) == ("7", "2020-01-31")
    assert contents.labels == [YES, NO]
    assert contents.skips[0] == (2, "above the header")
    assert "'Cover'" in contents.notes[0]


WORD = (
    '<w:document xmlns:w="w"><w:body><w:p><w:pPr><w:tabs><w:tab/></w:tabs></w:pPr><w:r><w:t>Me'
    "</w:t></w:r><w:r><w:t>mo</w:t></w:r></w:p><w:p><w:del><w:delText>gone</w:delText></w:del>"
    "<w:r><w:t>one</w:t><w:tab/><w:t>two</w:t></w:r></w:p></w:body></w:document>"
)
PROSE = "Memo\n\nAbstract\n\nSleep, diet and age\nmatter."


@pytest.mark.parametrize(
    ("name", "content", "text"),
    [
        ("a.txt", PROSE, PROSE),
        ("a.md", "# Memo\nText", "# Memo\nText"),
        (
            "a.html",
            "<html><title>Memo</title><script>x</script><body><p>Hi</p></body></html>",
            "Hi",
        ),
        ("a.docx", zipped({"word/document.xml": WORD}), "Memo\none\ttwo\nDeleted: gone"),
    ],
)
def test_a_file_of_prose_is_one_document(name, content, text):
    (document,) = read(name, content).documents
    assert (document.id, document.title, document.text) == (name, "Memo", text)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.docx", zipped({"word/document.xml": b" " * 60_000_000}), "over the limit of 200 times"),
        ("a.docx", zipped({"word/document.xml": WORD})[:-30], "damaged or cut short"),
        ("a.zip", zipped({"a.csv": "title"}), "Unpack it"),
        ("a.doc", b"\xd0\xcf\x11\xe0", "damaged"),
        ("a.xml", "<shelf><book/></shelf>", "XML in a layout"),
        ("a.xml", REFERENCES["endnote"][:-30], "broken XML"),
        ("a.json", "[" * 100_000, "nested too deeply"),
        ("a.jsonl", '{"title": "A"}\n{"title": "B', "line 2: incomplete"),
        ("a.ris", "just words", "no records"),
        ("a.asreview", zipped({"project.json": '{"version": "0.19"}'}), "upgrade it"),
    ],
    ids=range(10),
)
def test_what_cannot_be_read_says_why(name, content, cause):
    with pytest.raises(TartuiError, match=cause):
        read(name, content)


@given(st.text("ab <>=&.5\n"))
def test_text_without_tags_or_entities_is_left_alone(text):
    text = text.replace("<a", "<x").replace("<b", "<y")
    assert plain_text(text) == text


def test_asreviews_table_carries_labels_notes_tags_and_order():
    contents = read(
        "a.csv",
        "title,label_included,asreview_label,asreview_time,asreview_note,asreview_tag_design_rct\n"
        "A,0,1,2025-01-02 10:00:00,good,1\nB,1,0,2025-01-01 10:00:00,,0\nC,1,,,,\n",
    )
    first, second = contents.annotations.values()
    assert contents.labels == [YES, NO, None]
    assert first[:2] == ("good", ("design: rct",))
    assert second.order < first.order


@pytest.mark.parametrize(
    ("notes", "label", "note", "tags"),
    [
        (["<p>ASReview_irrelevant</p>", 'asreview_note: "a\\nb"'], NO, "a\nb", ()),
        (["ASReview_not_seen", "asreview_note: NaN"], None, "", ()),
        (['RAYYAN-INCLUSION: {"A"=>"Included"} | RAYYAN-LABELS: x,y'], YES, "", ("x", "y")),
        (
            ['RAYYAN-INCLUSION: {"A"=>"Included", "B"=>"Excluded"} | USER-NOTES: {"B"=>["old"]}'],
            MAYBE, "In Rayyan: A included, B excluded\nold", (),
        ),
        (['tartui: {"note": "ASReview_relevant"}'], None, "ASReview_relevant", ()),
        (["ASReview_irrelevant", 'tartui: {"decision": "maybe", "tags": ["x"]}'], NO, "", ("x",)),
        (["Included in the 2019 review"], None, "Included in the 2019 review", ()),
    ],
)  # fmt: skip
def test_decisions_among_the_notes_carry_over(notes, label, note, tags):
    lines = "".join(f"N1  - {line}\n" for line in notes)
    contents = read("a.ris", f"TY  - JOUR\nTI  - A\n{lines}ER  - \n")
    assert contents.labels == [label]
    assert contents.annotations.get(0, Annotation())[:2] == (note, tags)


def database(script):
    with closing(sqlite3.connect(":memory:")) as connection:
        connection.executescript(script)
        return connection.serialize()


TAGS = [{"label": "Design", "values": [{"label": "RCT", "checked": True}, {"label": "Cohort"}]}]
RECORDS = (
    "CREATE TABLE record (record_id, title, abstract);"
    "INSERT INTO record VALUES (5, 'A', 'a'), (6, 'B', 'b'), (7, 'C', 'c');"
)
RESULTS = (
    "CREATE TABLE results (record_id, label, note, tags);"
    f"INSERT INTO results VALUES (7, 1, 'good', '{json.dumps(TAGS)}'), (5, 0, NULL, NULL),"
    "(6, NULL, NULL, NULL);"
)
FIRST_RESULTS = (
    "CREATE TABLE record_table (record_id); INSERT INTO record_table VALUES (5), (6), (7);"
    "CREATE TABLE results (record_id, label, notes);"
    "INSERT INTO results VALUES (7, 1, 'good'), (5, 0, NULL);"
)


@pytest.mark.parametrize(
    ("dataset", "databases"),
    [
        ("A,a,1\nB,b,1\nC,c,0", {"reviews/r/results.sql": FIRST_RESULTS}),
        ("A,a,1\nB,b,1\nC,c,0", {"data_store.db": RECORDS, "reviews/r/results.db": RESULTS}),
        ("C,c,0\nA,a,1\nB,b,1", {"results.db": RECORDS + RESULTS}),
    ],
)
def test_an_asreview_project_carries_its_work(dataset, databases):
    members = {name: database(script) for name, script in databases.items()}
    members["project.json"] = json.dumps({"version": "1.6", "reviews": [{"id": "r"}]})
    members["data/d.csv"] = f"title,abstract,label_included\n{dataset}\n"
    contents = read("p.asreview", zipped(members))
    assert pairs(contents) == [("A", "a"), ("B", "b"), ("C", "c")]
    assert contents.labels == [NO, None, YES]
    tags = () if "reviews/r/results.sql" in databases else ("Design: RCT",)
    assert contents.annotations[2][:3] == ("good", tags, 0)
    assert contents.annotations[0].order == 1


def test_labels_given_in_asreview_to_an_export_are_the_newer():
    header = "title,label,decision,origin,rank,score,reviewer,asreview_label"
    contents = read("a.csv", f"{header}\nA,,,,1,,,1\nB,0,irrelevant,,2,,,\nC,,maybe,,3,,,0\n")
    assert contents.labels == [YES, NO, NO]
