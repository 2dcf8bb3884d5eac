"""What databases and people call each part of a record: the one table of field names."""

from functools import cache

# For each role, its names in each vocabulary, best first. "columns" serves tables and JSON, and
# is spelled without letter case, spaces and punctuation. "wos" also serves tables whose header
# is Web of Science's tags, and "medline" PubMed's XML and Ovid's and Cochrane's tagged text.
_NAMES = {
    "title": {
        "columns": "title articletitle documenttitle primarytitle titleprimary papertitle "
        "studytitle itemtitle coursetitle ti t1 headline displayname publictitle scientifictitle "
        "brieftitle officialtitle titel titre título titulo titolo tytuł заглавие название "
        "标题 题名 篇名 title题名 タイトル 제목",
        "ris": "TI T1 CT BT TT ST",
        "medline": "TI BTI TT",
        "wos": "TI",
        "enw": "%T",
        "refworks": "T1",
        "endnote_xml": "title",
        "bibtex": "title",
    },
    "text": {
        "columns": "abstract abstractnote abstracttext notesabstract ab n2 text body content "
        "fulltext bodytext description coursedescription summary briefsummary message article "
        "abstracts contents zusammenfassung résumé resumen resumo samenvatting riassunto "
        "аннотация 摘要 summary摘要 抄録 초록",
        "ris": "AB N2",
        "medline": "AB OAB",
        "wos": "AB",
        "enw": "%X",
        "refworks": "AB",
        "endnote_xml": "abstract",
        "bibtex": "abstract abstractnote summary",
    },
    "id": {
        "columns": "id recordid documentid docid",
        "ris": "ID",
        "medline": "PMID UI",
        "wos": "UT",
        "refworks": "ID",
        "endnote_xml": "rec-number",
        "bibtex": "ID",
    },
    "label": {
        # A review tool's own column is newer than the labels that the file came with.
        "columns": "asreviewlabel label labelincluded finalincluded includedfinal included "
        "includedlabel includedflag include relevant isrelevant relevance responsive decision "
        "screeningdecision labels",
    },
    "authors": {
        "columns": "authors author authornames authors,primary authorfullnames firstauthors au "
        "authorstring "
        "authorshipsauthordisplayname creator creators from autor autoren auteurs autores 作者",
        "ris": "AU A1",
        "medline": "FAU AU CN",
        "wos": "AU AF CA",
        "enw": "%A",
        "refworks": "A1",
        "endnote_xml": "authors",
        "bibtex": "author",
    },
    "source": {
        "columns": "journal sourcetitle publicationtitle journaltitle journalbook periodicalfull "
        "journalname sourcetitleanthologytitle "
        "containertitle pubtitle primarylocationsourcedisplayname booktitle "
        "secondarytitle source so publication venue",
        "ris": "JF T2 JO JA J2 J1 BT",
        "medline": "JT TA BTI SO",
        "wos": "SO",
        "enw": "%J %B",
        "refworks": "JF JO T2",
        "endnote_xml": "secondary-title full-title alt-title",
        "bibtex": "journal journaltitle booktitle",
    },
    "section": {"columns": "section department faculty"},
    "date": {
        "columns": "date publicationdate datepublished published year publicationyear "
        "publishedyear pubyear py dateofpublication pubdate issued",
        "ris": "PY Y1 DA",
        "medline": "DP YR",
        "wos": "PY",
        "enw": "%D %8",
        "refworks": "YR FD",
        "endnote_xml": "year pub-dates",
        "bibtex": "date year",
    },
    "year": {
        "columns": "year publicationyear publishedyear pubyear py yr jahr année año",
        "ris": "PY Y1 DA",
        "wos": "PY EA",
    },
    "doi": {
        "columns": "doi di do doilink digitalobjectidentifier itemdoi",
        "ris": "DO DI L3 M3 UR L2",
        "medline": "LID AID DO DOI",
        "wos": "DI",
        "enw": "%R %U",
        "refworks": "DO",
        "endnote_xml": "electronic-resource-num related-urls",
        "bibtex": "doi url",
    },
    "pmid": {
        "columns": "pmid pubmedid medlinepmid",
        "ris": "PM",
        "medline": "PMID",
        "wos": "PM",
        "refworks": "PMID",
        "bibtex": "pmid pubmed_id",
    },
    "volume": {
        "columns": "volume vol journalvolume bibliovolume vl",
        "ris": "VL",
        "medline": "VI VL",
        "wos": "VL",
        "enw": "%V",
        "refworks": "VO",
        "endnote_xml": "volume",
        "bibtex": "volume",
    },
    "issue": {
        "columns": "issue issuenumber journalissue biblioissue number",
        "ris": "IS CP",
        "medline": "IP",
        "wos": "IS",
        "enw": "%N",
        "refworks": "IS",
        "endnote_xml": "number issue",
        "bibtex": "number issue",
    },
    "pages": {
        "columns": "pages page pagination pagerange pageinfo startpage pagestart firstpage "
        "bibliofirstpage",
        "ris": "SP",
        "medline": "PG",
        "wos": "BP",
        "enw": "%P",
        "refworks": "SP",
        "endnote_xml": "pages",
        "bibtex": "pages",
    },
    "last_page": {
        "columns": "endpage pageend lastpage otherpages bibliolastpage",
        "ris": "EP",
        "wos": "EP",
        "refworks": "OP",
    },
    "issn": {
        "columns": "issn issns issnisbn",
        "ris": "SN",
        "medline": "IS",
        "wos": "SN EI",
        "enw": "%@",
        "refworks": "SN",
        "endnote_xml": "isbn",
        "bibtex": "issn",
    },
    "url": {
        "columns": "url link plink documenturl externalurl articleurl fulltextrecordlink pdflink",
        "ris": "UR L2",
        "enw": "%U",
        "refworks": "UL LK",
        "endnote_xml": "related-urls web-urls",
        "bibtex": "url",
    },
    "keywords": {
        "columns": "keywords authorkeywords keyword manualtags indexkeywords meshterms kw",
        "ris": "KW",
        "medline": "OT MH KW KY",
        "wos": "DE ID",
        "enw": "%K",
        "refworks": "K1",
        "endnote_xml": "keywords",
        "bibtex": "keywords author_keywords",
    },
    "type": {
        "columns": "documenttype publicationtype itemtype referencetype typeofreference entrytype "
        "doctype contenttype type",
        "ris": "TY",
        "medline": "PT",
        "wos": "DT PT",
        "enw": "%0",
        "refworks": "RT",
        "endnote_xml": "ref-type",
        "bibtex": "ENTRYTYPE",
    },
    # Where ASReview, Rayyan and tartui leave decisions, also after a reference manager.
    "notes": {
        "columns": "notes note",
        "ris": "N1",
        "enw": "%Z",
        "refworks": "NO",
        "endnote_xml": "notes",
        "bibtex": "note annote",
    },
}
# These columns name a document only where nothing better does.
WEAK_TITLES = ["subject", "name", "coursename"]


@cache
def names_in(vocabulary: str) -> dict[str, list[str]]:
    """For each role that the vocabulary has, its names, best first."""
    return {role: row[vocabulary].split() for role, row in _NAMES.items() if vocabulary in row}
