"""Synthetic exports in the layouts of databases, registries and services."""

import json
import zipfile
from pathlib import Path

import pytest
from conftest import read_jsonl
from hypothesis import given
from hypothesis import strategies as st
from test_readers import pairs, read, zipped

from tartui.ingest.archive import unpack
from tartui.model.errors import TartuiError

RULE = "_" * 60
TITLE, TEXT = "Naps: a night study", "We timed naps."

# Each has the same two references, of which the second has little but its title.
EXPORTS = {
    "proquest.txt": f"{RULE}\n\nReport Information from ProQuest\n\n{RULE}\n\nTable of contents\n\n"
    f"1. {TITLE}\n\n{RULE}\n\nDocument 1 of 2\n\n{TITLE}\n\nAuthor: Li, A; Ng, B\n\n"
    f"https://www.proquest.com/docview/7/se-2\n\nAbstract: {TEXT}\n\nSubject: Sleep\n\n"
    f"Title: {TITLE}\n\nPublication title: Rest\n\nPublication year: 2019\n\nDOI: 10.1/X\n\n"
    f"ProQuest document ID: 7\n\n{RULE}\n\nBeta\n\nAbstract: None available.\n\n"
    f"ProQuest document ID: 8\n\n{RULE}\n\nContact ProQuest\n",
    "scopus.txt": "Scopus\nEXPORT DATE: 02 June 2025\n\nLi A., Ng B.\n"
    f"AUTHOR FULL NAMES: Li, A (571); Ng, B (572)\n571; 572\n{TITLE}\n"
    "(2019) Rest, 4 (2), art. no. e7, pp. 1 - 9, Cited 6 times.\nDOI: 10.1/X\n"
    f"https://example.org/record\n\nABSTRACT: {TEXT}\nREFERENCES: Ek C., Beds,\n(2001) Sleep\n"
    "SOURCE: Scopus\n\n[No author name available]\nBeta\n(2020) Rest\n\nSOURCE: Scopus\n",
    "abstracts.txt": "1. Rest. 2019 Jan 5;4(2):1-9. doi: 10.1/X. Epub 2018 \nDec 1.\n\n"
    "Naps: a night \nstudy.\n\n[Article in German]\n\nLi A(1)(2), Ng \nB(2).\n\n"
    "Author information:\n(1)A ward.\n(2)A school.\n\nComment in\n    Rest. 2019 Feb;4(3):1.\n\n"
    "We timed \nnaps.\n\n© 2019 The authors.\n\nDOI: 10.1/X\nPMCID: PMC1\n"
    "PMID: 7 [Indexed for MEDLINE]\n\nConflict of interest statement: None.\n\n\n"
    "2. Rest. 2020;5:3.\n\nBeta.\n\n[No authors listed]\n\nPMID: 8\n",
    "ovid.txt": "Database: Embase\nSearch Strategy:\n1  naps (2)\n\n<1>\nAccession Number\n  7\n"
    f"Title\n  {TITLE}\nSource\n  Rest\nAuthor\n  Li, A\n  Ng, B\nAbstract\n  We timed\n  naps.\n"
    "DOI\n  https://dx.doi.org/10.1/X\nYear of Publication\n  2019\n\n<2>\nTitle\n  Beta\n",
    "koreamed.txt": f"KMID- 7\nTI  - {TITLE}\nAU  - Li, A\nAU  - Ng, B\nTA  - Rest\nDP  - 2019\n"
    f"AB  - {TEXT}\nDOI - 10.1/X\nKMID- 8\nTI  - Beta\n",
    "noteexpress.net": f"{{Reference Type}}: Journal Article\n{{Title}}: {TITLE}\n"
    "{Author}: Li, A\n{Author}: Ng, B\n{Journal}: Rest\n{Year}: 2019\n{Notes}: 11-1234/R\n"
    f"{{Abstract}}：{TEXT}\n{{DOI}}: 10.1/X\n{{Reference Type}}: Thesis\n{{Title}}:Beta\n",
    "cnki.txt": f"SrcDatabase-来源库: 期刊\nTitle-题名: {TITLE}\nAuthor-作者: Li, A;Ng, B;\n"
    f"Source-文献来源: Rest\nSummary-摘要: {TEXT}\nYear-年: 2019\nDOI-DOI: 10.1/X\n\n"
    "SrcDatabase-来源库: 期刊\nTitle-题名: Beta\n",
    "sinomed.txt": f"1.\n【流水号】:7\n【标题】:{TITLE}\n【作者】:Li, A；Ng, B\n【摘要】:{TEXT}\n"
    "【出处】:Rest\n【年】:2019\n【DOI】:10.1/X\n2.\n【流水号】:8\n【标题】:Beta\n",
    "vip.txt": f"【题　名】{TITLE}\n【作　者】Li, A;Ng, B\n【刊　名】Rest\n【年】2019\n"
    f"【DOI】10.1/X\n【文　摘】{TEXT}\n\n【题　名】Beta\n",
    "cnki.xls": "<meta charset=utf-8><table><tr><td colspan=6>导出</td></tr><tr><td>Title-题名"
    "<td>Author-作者<td>Source-文献来源<td>Summary-摘要<td>PubTime-发表时间<td>DOI-DOI</tr>"
    f"<tr><td><a href=x>{TITLE}</a><td>Li, A;Ng, B;<td rowspan=2>Rest<td>{TEXT}<td>2019-01-05"
    "<td>10.1/X</tr><tr><td>Beta<td><td>&nbsp;<td>2020<td></tr></table>",
    "table.html": "<html><body><h1>Hits</h1><table><tr><th>論文名<th>著者名<th>雑誌名<th>抄録"
    f"<th>出版日付<th>URL(DOI)<tr><td>{TITLE}<td>Li, A<br>Ng, B<td>Rest<td>{TEXT}<td>2019"
    "<td>https://doi.org/10.1/X<tr><td>Beta<td><td><td><td><td></table></body></html>",
    "sheet.xls": '<?xml version="1.0"?><Workbook xmlns="urn:schemas-microsoft-com:office:'
    'spreadsheet"><Worksheet><Table><Row>'
    + "".join(f"<Cell><Data>{n}</Data></Cell>" for n in ("저자", "제목", "학술지명", "발행년도"))
    + "<Cell/><Cell><Data>DOI</Data></Cell>"
    "<Cell><Data>국문 초록 (Abstract)</Data></Cell></Row><Row>"
    + "".join(f"<Cell><Data>{n}</Data></Cell>" for n in ("Li, A; Ng, B", TITLE, "Rest", "2019"))
    + f'<Cell ss:Index="6"><Data>10.1/X</Data></Cell><Cell><Data>{TEXT}</Data></Cell></Row>'
    '<Row><Cell ss:Index="2"><Data>Beta</Data></Cell></Row></Table></Worksheet></Workbook>',
    "ebsco.xml": '<records><rec resultID="1"><header uiTerm="7"><controlInfo><jinfo><jtl>Rest</jtl>'
    '</jinfo><pubinfo><dt year="2019"/></pubinfo><artinfo><ui>7</ui><ui type="doi">10.1/X</ui>'
    f"<tig><atl>{TITLE}</atl></tig><aug><au>Li, A</au><au>Ng, B</au><affil>A ward</affil></aug>"
    f'<ab>{TEXT}</ab></artinfo></controlInfo></header></rec><rec resultID="2"><header>'
    "<controlInfo><bkinfo><btl>Beta</btl></bkinfo></controlInfo></header></rec></records>",
    "koreamed.xml": "<ArticleSet><Article><Journal><JournalTitle>Rest</JournalTitle><PubDate><Year>"
    f"2019</Year></PubDate></Journal><ArticleTitle>{TITLE}</ArticleTitle><AuthorList><Author>"
    "<FirstName>A</FirstName><LastName>Li</LastName></Author><Author><FirstName>B</FirstName>"
    f"<LastName>Ng</LastName></Author></AuthorList><Abstract>{TEXT}</Abstract><ArticleIdList>"
    '<ArticleId IdType="doi">10.1/X</ArticleId></ArticleIdList></Article><Article>'
    "<ArticleTitle>Beta</ArticleTitle></Article></ArticleSet>",
    "zotero.rdf": '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:z="z:" '
    'xmlns:dc="dc:" xmlns:t="t:" xmlns:bib="b:" xmlns:f="f:"><bib:Article rdf:about="#1">'
    '<z:itemType>journalArticle</z:itemType><t:isPartOf rdf:resource="urn:issn:1"/><bib:authors>'
    "<rdf:Seq><rdf:li><f:Person><f:surname>Li</f:surname><f:givenName>A</f:givenName></f:Person>"
    "</rdf:li><rdf:li><f:Person><f:surname>Ng</f:surname><f:givenName>B</f:givenName></f:Person>"
    '</rdf:li></rdf:Seq></bib:authors><t:isReferencedBy rdf:resource="#2"/>'
    f'<t:link rdf:resource="#3"/><dc:title>{TITLE}</dc:title><t:abstract>{TEXT}</t:abstract>'
    '<dc:date>2019</dc:date></bib:Article><bib:Journal rdf:about="urn:issn:1"><dc:title>Rest'
    "</dc:title><dc:identifier>DOI 10.1/X</dc:identifier></bib:Journal>"
    '<bib:Memo rdf:about="#2"><rdf:value>&lt;p&gt;Ask Bo&lt;/p&gt;</rdf:value></bib:Memo>'
    '<z:Attachment rdf:about="#3"><z:itemType>attachment</z:itemType><dc:title>PDF</dc:title>'
    "</z:Attachment><bib:Book><z:itemType>book</z:itemType><dc:title>Beta</dc:title>"
    "<dc:description>Shelf 4</dc:description></bib:Book><z:Collection><dc:title>Mine</dc:title>"
    "</z:Collection></rdf:RDF>",
    "openalex.json": json.dumps(
        {
            "meta": {"count": 2},
            "results": [
                {
                    "title": TITLE,
                    "abstract_inverted_index": {"naps.": [2], "We": [0], "timed": [1]},
                    "authorships": [{"author": {"display_name": n}} for n in ("Li, A", "Ng, B")],
                    "primary_location": {"source": {"display_name": "Rest"}},
                    "publication_year": 2019,
                    "doi": "https://doi.org/10.1/X",
                },
                {"title": "Beta", "primary_location": None},
            ],
        }
    ),
    "citations.json": json.dumps(
        {
            "data": [
                {
                    "citingPaper": {
                        "title": TITLE,
                        "abstract": TEXT,
                        "authors": [{"name": "Li, A"}, {"name": "Ng, B"}],
                        "journal": {"name": "Rest"},
                        "year": 2019,
                        "externalIds": {"DOI": "10.1/X"},
                    }
                },
                {"citingPaper": {"title": "Beta", "journal": {"volume": "3"}}},
            ]
        }
    ),
}


@pytest.mark.parametrize(("encoding", "line_end"), [("utf-8", "\n"), ("utf-16", "\r\n")])
@pytest.mark.parametrize("name", EXPORTS)
def test_each_export_reads_alike(name, encoding, line_end):
    reading = read(name, EXPORTS[name].replace("\n", line_end).encode(encoding))
    assert pairs(reading) == [(TITLE, TEXT), ("Beta", "")]
    first, second = reading.documents
    assert first.authors in ("Li, A; Ng, B", "Li A, Ng B")
    assert (first.source, first.details["doi"], first.details["year"]) == ("Rest", "10.1/x", "2019")
    assert second.authors == ""
    assert second.source in ("", "Rest")
    assert reading.notes == []


@given(st.sampled_from(sorted(EXPORTS)), st.data())
def test_an_export_with_a_piece_missing_is_read_or_refused(name, data):
    content = EXPORTS[name]
    start = data.draw(st.integers(0, len(content)))
    end = data.draw(st.integers(start, len(content)))
    try:
        reading = read(name, content[:start] + content[end:])
    except TartuiError as error:
        assert str(error)
    else:
        assert len(reading.labels) == len(reading.documents) > 0


def test_pubmeds_texts_hold_books_numbered_abstracts_and_a_record_that_is_cut_short():
    reading = read(
        "a.txt",
        "1. Naps.\n\nLi A(1).\n\nIn: Pearls [Internet]. Oslo: Press; 2024 Jan–.\n2023 Aug 8.\n\n"
        "Author information:\n(1)A ward\n\nOn naps.\n\nPMID: 7\n\n\n"
        "2. Rest. 2020;5:3.\n\nBeds.\n\nNg B.\n\n1. We made beds.\n\n2. We lay down.\n\n"
        "PMID: 8\n\n\n3. Rest. 2021;6:4.\n\nPillo",
    )
    assert pairs(reading)[:2] == [
        ("Naps", "On naps."),
        ("Beds", "1. We made beds.\n\n2. We lay down."),
    ]
    assert reading.documents[2].text.endswith("Pillo")
    assert "cut short" in reading.notes[0]


def test_pubmeds_summaries():
    reading = read(
        "a.txt",
        "1: Li A, Ng B Jr; Nap Group. Do naps help? A trial in S. Africa. J Rest\n"
        "Res. 2019 Jan 5;4(2):1-9. doi: 10.1/X. PMID:\n7; PMCID: PMC1.\n\n"
        "2: Why sleep? Rest. 2020;5:3. PMID: 8.\n\n"
        "3: Ek C. Beds. 2023 Aug 8. In: Pearls [Internet]. Oslo: Press; 2024 Jan–. PMID: 9.\n",
    )
    first = reading.documents[0]
    titles = ["Do naps help? A trial in S. Africa", "Why sleep?", "Beds"]
    assert [document.title for document in reading.documents] == titles
    assert (first.authors, first.source) == ("Li A, Ng B Jr; Nap Group", "J Rest Res")
    assert [first.details[n] for n in ("doi", "pmid", "pages")] == ["10.1/x", "7", "1-9"]


@pytest.mark.parametrize("name", ["scopus.txt", "abstracts.txt", "proquest.txt"])
def test_a_listing_may_have_no_break_spaces(name):
    assert pairs(read(name, EXPORTS[name].replace(" ", "\xa0"))) == [(TITLE, TEXT), ("Beta", "")]


def test_headings_in_an_abstract_do_not_end_it():
    text = "Aim: To nap.\nLocation: Peru.\n\nResults: We slept."
    assert read("a.txt", EXPORTS["proquest.txt"].replace(TEXT, text)).documents[0].text == text
    vip = read("a.txt", EXPORTS["vip.txt"].replace(TEXT, "【目的】午睡\n【结果】好"))
    assert vip.documents[0].text == "【目的】午睡 【结果】好"


def test_xml_keeps_fields_that_have_no_role_and_zoteros_notes():
    assert read("a.xml", EXPORTS["ebsco.xml"]).documents[0].fields["aug.affil"] == "A ward"
    assert read("a.rdf", EXPORTS["zotero.rdf"]).annotations[0].note == "Ask Bo"


def test_pubmeds_books_powers_and_missing_titles():
    book, article = read(
        "a.xml",
        "<PubmedArticleSet><PubmedBookArticle><BookDocument><Book><BookTitle>Beds</BookTitle>"
        "<AuthorList Type='authors'><Author><LastName>Li</LastName></Author></AuthorList>"
        "<ELocationID EIdType='doi'>10.1/b</ELocationID></Book></BookDocument></PubmedBookArticle>"
        "<PubmedArticle><MedlineCitation><Article><ArticleTitle>[Not Available].</ArticleTitle>"
        "<VernacularTitle>La sieste</VernacularTitle><Abstract><AbstractText>10<sup>6</sup> "
        "in CO<sub>2</sub></AbstractText></Abstract></Article></MedlineCitation></PubmedArticle>"
        "</PubmedArticleSet>",
    ).documents
    assert (book.title, book.authors, book.details["doi"]) == ("Beds", "Li", "10.1/b")
    assert (article.title, article.text) == ("La sieste", "10^6 in CO2")
    assert article.details["original_title"] == "[Not Available]."


def test_cnkis_refworks_has_its_volume_and_pages():
    content = "RT Journal Article\nT1 午睡\nIS 03\nvo 7\nOP 21-24\n"
    details = read("a.txt", content).documents[0].details
    assert [details[name] for name in ("issue", "volume", "pages")] == ["03", "7", "21-24"]


TRIALS = {
    "ictrp.csv": "TrialID,Public title,Secondary ID,Condition,Intervention\n"
    "EUCTR2019-000123-45-DE,Naps,X1;NCT01234567,Fatigue,A nap<br>at noon\n",
    "ictrp.xml": "<Trials_downloaded_from_ICTRP><Trial><TrialID>EUCTR2019-000123-45-FR\n</TrialID>"
    "<Public_title>Naps</Public_title><Secondary_ID>NCT01234567</Secondary_ID>"
    "<Condition>Fatigue</Condition></Trial></Trials_downloaded_from_ICTRP>",
    "studies.json": '[{"protocolSection": {"identificationModule": {"nctId": "NCT01234567", '
    '"briefTitle": "Naps", "secondaryIdInfos": [{"id": "2019-000123-45"}]}, '
    '"descriptionModule": {"briefSummary": "On Fatigue"}}}]',
    "studies.csv": "NCT Number,Study Title,Conditions,Other IDs\n"
    "NCT01234567,Naps,Fatigue,X1|2019-000123-45\n",
    "euctr.txt": "Summary\nEudraCT Number: 2019-000123-45\nSponsor's Protocol Code Number: X1\n\n"
    "A. Protocol Information\nA.3 Full title of the trial: Naps\n"
    "A.5.2 US NCT (ClinicalTrials.gov registry) number: NCT01234567\n\n"
    "E. General Information on the Trial\nE.1.1 Medical condition(s) being investigated: Fatigue\n",
}


@pytest.mark.parametrize("name", TRIALS)
def test_a_trial_has_its_numbers_and_a_text(name):
    (trial,) = read(name, TRIALS[name]).documents
    assert trial.title == "Naps"
    assert "Fatigue" in trial.text
    assert "<br>" not in trial.text
    assert set(trial.details["registry"].split("; ")) == {"EUCTR2019-000123-45", "NCT01234567"}


@pytest.mark.parametrize(
    ("name", "content", "number"),
    [
        (
            "a.xml",
            '<allTrials xmlns="urn:x"><fullTrial><trial><isrctn>12345678</isrctn><trialDescription>'
            "<title>Naps</title></trialDescription></trial></fullTrial></allTrials>",
            "ISRCTN12345678",
        ),
        (
            "a.txt",
            "\nEudraCT Number:   2019-000123-45\nSponsor Protocol Number: X\nFull Title:  Naps\n",
            "EUCTR2019-000123-45",
        ),
        (
            "a.ris",
            "TY  - JOUR\nTI  - Naps\nJO  - https://clinicaltrials.gov/show/NCT01234567\nER  -\n",
            "NCT01234567",
        ),
        ("a.csv", "Title,Authors,NCT Number\nNaps,Li A,NCT01234567\n", None),
    ],
)
def test_only_a_registrys_entry_has_a_registry_number(name, content, number):
    assert read(name, content).documents[0].details.get("registry") == number


@pytest.mark.parametrize("joint", ["lines", "indented", "list"])
def test_pages_of_an_answer_are_read_and_counted(joint):
    pages = [
        {"meta": {"count": 5234}, "results": [{"title": t} for t in ts]} for ts in ("A", "B", "")
    ]
    content = {
        "lines": "\n".join(map(json.dumps, pages)),
        "indented": "".join(json.dumps(page, indent=1) for page in pages),
        "list": json.dumps(pages),
    }[joint]
    reading = read("a.json", content)
    assert pairs(reading) == [("A", ""), ("B", "")]
    assert "2 of 5,234" in reading.notes[0]


def test_a_record_is_not_taken_for_a_page_of_its_references():
    work = {
        "title": ["A"],
        "source": "Crossref",
        "container-title": [],
        "issued": {"date-parts": [[2020, 3]]},
        "author": [{"family": "Berg", "given": "A", "non-dropping-particle": "van"}],
        "reference": [{"article-title": "B"}, {"article-title": "C"}],
    }
    (document,) = read("a.json", json.dumps({"status": "ok", "message": work})).documents
    assert (document.title, document.date, document.source) == ("A", "2020-03", "")
    assert document.authors == "van Berg, A"


def test_a_nested_field_is_suggested_and_can_be_named():
    content = '{"a": {"b": {"c": "On naps"}}, "n": 1}\n{"a": {"b": {"c": "On beds"}}}\n'
    with pytest.raises(TartuiError, match=r"a\.b\.c"):
        read("a.jsonl", content)
    assert pairs(read("a.jsonl", title_column="a.b.c")) == [("On naps", ""), ("On beds", "")]


@pytest.mark.parametrize(
    "header",
    [
        "Title,Original Title,Abstract,Abstract (Spanish)",
        "제목,논문명(영문),국문 초록 (Abstract),다국어 초록 (Multilingual Abstract)",
        "TI,X1,AB,Y4,UT",
    ],
)
def test_a_translation_fills_a_gap_and_stays_a_field(header):
    first, second = read("a.csv", f"{header}\nA,a,B,b\n,c,NA,d\n").documents
    assert [(d.title, d.text) for d in (first, second)] == [("A", "B"), ("c", "d")]
    assert [list(d.fields.values()) for d in (first, second)] == [["a", "b"], ["c", "d"]]
    assert second.details["original_text"] == "NA"


def test_what_cleaning_changes_is_kept():
    first, second = read("a.csv", "title,abstract\n<i>A</i>,B &amp; C\nD,E\n").documents
    assert (first.details["original_title"], first.details["original_text"]) == (
        "<i>A</i>",
        "B &amp; C",
    )
    assert second.details == {"format": "csv"}


@pytest.mark.parametrize(
    ("header", "note"),
    [
        ("Otsikko,Abstract,n", "no titles found. They may be in: Otsikko (name"),
        ("Title,Tiivistelmä,n", "no abstracts or texts found. They may be in: Tiivistelmä (name"),
    ],
)
def test_a_table_without_titles_or_texts_names_the_likely_column(header, note):
    rows = "".join(f"Naps on ward {n},{'we timed naps ' * 20}{n},{n}\n" for n in range(3))
    assert read("a.csv", f"{header}\n{rows}").notes[0].startswith(note)
    assert read("b.csv", "id,text\n1,On naps\n").notes == []


def repeated(template, times=4):
    return "\n".join(template.replace("#", str(n)) for n in range(1, times + 1))


UNKNOWN = [
    repeated("Title: Naps #\nWritten by: Li\nAbstract: We timed naps.\n"),
    repeated("TI: Naps #\nAU: Li\nSO: Rest\n", 2),
    repeated("Record: #\nTitle:\n\tNaps\nAuthors:\n\tLi\nSource:\n\tRest\n"),
    repeated("Otsikko: Unet #\nTekijä: Li\nVuosi: 201#\n"),
    repeated("[#]李某.午睡研究[J].睡眠,2019,4(2):1-9."),
    repeated("Li, A. (2019). Naps on ward #.\nRest, 4(2), 1-9.\n"),
    repeated("# of 4 DOCUMENTS\n\nNaps are back\n\nPeople nap.\n"),
]


@pytest.mark.parametrize("content", UNKNOWN, ids=range(len(UNKNOWN)))
@pytest.mark.parametrize("suffix", ["txt", "html", "docx"])
def test_many_records_in_an_unknown_layout_are_refused(content, suffix):
    lines = content.split("\n")
    paragraphs = "".join(f"<w:p><w:r><w:t>{line}</w:t></w:r></w:p>" for line in lines)
    word = f'<w:document xmlns:w="w"><w:body>{paragraphs}</w:body></w:document>'
    saved = {
        "txt": content,
        "html": f"<html><body><pre>{content}</pre></body></html>",
        "docx": zipped({"word/document.xml": word}),
    }
    with pytest.raises(TartuiError, match=r"many records.*RIS"):
        read(f"a.{suffix}", saved[suffix])
    assert len(read("a.md", content).documents) == 1


PROSE = [
    "Thread\n\n" + repeated("From: Li\nSent: 1 May 2019\nTo: Ng\nSubject: Naps\n\nSee you at #.\n"),
    repeated("Q: Did you nap?\nA: # times.\n", 30),
    "Minutes\n\n" + repeated("Item: Beds #\nOwner: Li\nDue: 2019-05-0#\nStatus: open\n"),
    "Contract\n\n" + repeated("By: ____\nName: Li\nTitle: Director\nDate: 2019\n"),
    "Naps\n\nAbstract\n\n" + "We timed naps. " * 40 + repeated("\nLi A. Rest. 2019;4(2):1-#."),
    "【标题】午睡\n【作者】李某\n【正文】午睡很好。",
    "1. Buy beds. 2019 was slow.\n\n2. Sell beds.\n",
    "RT this if you nap\nOK then\n",
]


@pytest.mark.parametrize("content", PROSE, ids=range(len(PROSE)))
def test_prose_that_repeats_labels_stays_one_document(content):
    assert [document.text for document in read("a.txt", content).documents] == [content.strip()]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", "Otsikko;Tekijä;Vuosi\n" + repeated("Unet #;Li;2019"), "seems to be a table"),
        ("a.xml", f"<Set>{repeated('<Table><Name>Naps #</Name></Table>')}</Set>", "XML in a"),
        ("a.txt", f"<?xml version='1.0'?><Set>{repeated('<Item>#</Item>')}</Set>", "XML in a"),
        ("a.txt", EXPORTS["proquest.txt"].replace(f"{RULE}\n\nBeta", "Beta"), "records apart"),
        ("a.xls", "<html><body>Please sign in</body></html>", "without a table"),
    ],
    ids=range(5),
)
def test_other_lists_are_not_one_document_either(name, content, cause):
    with pytest.raises(TartuiError, match=cause):
        read(name, content)


def test_a_page_with_a_table_in_it_stays_a_page():
    table = "<table><tr><th>Title<th>Author<tr><td>Naps<td>Li</table>"
    page = f"<html><title>Reading</title><body><p>{'We read a lot. ' * 30}</p>{table}</body></html>"
    assert [document.title for document in read("a.html", page).documents] == ["Reading"]


@pytest.mark.parametrize(
    "boilerplate",
    [
        "Export Date: 02 June 2025; Cited By: 3",
        "Cited By :3",
        "Times Cited in Web of Science Core Collection:  4\nTotal Times Cited:  5",
        "Last updated - 2020-01-02",
        "L2001234567\n2024-01-02",
        "1234-5678\nLi, An\nJournal Article\nNorway\nRest. 2019 Jan;4(2):1-9. doi: 10.1/x.",
    ],
)
def test_a_databases_notes_are_not_a_persons(boilerplate):
    record = f"TY  - JOUR\nTI  - A\nN1  - {boilerplate}\n"
    reading = read("a.ris", f"{record}ER  -\n{record}N1  - <p>Idea: ask Bo</p>\nRN  - Old\nER  -\n")
    assert {at: a.note for at, a in reading.annotations.items()} == {1: "Idea: ask Bo\nOld"}


def test_an_imported_note_is_a_note_and_no_label(tartui):
    Path("a.csv").write_text("title,Notes\nNaps,ask Bo\nBeds,\n", encoding="utf-8")
    tartui("add", "p", "a.csv")
    tartui("export", "p", "-o", "out.jsonl")
    records = {r["title"]: (r["note"], r["label"]) for r in read_jsonl(Path("out.jsonl"))}
    assert records == {"Naps": ("ask Bo", None), "Beds": ("", None)}


def test_an_archives_members_stay_inside_and_fail_alone():
    with zipfile.ZipFile("a.zip", "w") as archive:
        for name in ("../../up.ris", "bad.ris", "__MACOSX/._up.ris", "d\\NUL.txt", "########.txt"):
            archive.writestr(name, f"in {name[:3]}")
    content = Path("a.zip").read_bytes().replace(b"in bad", b"in b4d")
    Path("a.zip").write_bytes(content.replace(b"########", "检索结果".encode("gbk")))
    members = list(unpack(Path("a.zip"), Path("out")))
    assert [(m.path.name, m.problem) for m in members] == [
        ("up.ris", ""),
        ("bad.ris", "damaged or cut short"),
        ("_NUL.txt", ""),
        ("检索结果.txt", ""),
    ]
    assert all(member.path.parent.parent == Path("out") for member in members)
    assert members[0].path.read_bytes() == b"in ../"
