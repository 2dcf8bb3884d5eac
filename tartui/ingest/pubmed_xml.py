"""PubMed's XML, as the fields of its MEDLINE format."""

from pathlib import Path

from tartui.ingest.elements import Element, elements, text_in
from tartui.ingest.reading import Reading, ReadOptions
from tartui.ingest.records import Cells, Source, read_references

# Paths are exact, because an article's references and comments have ids and titles too.
_PATHS = {
    "PMID": "*/PMID",
    "TI": "*/Article/ArticleTitle | BookDocument/ArticleTitle",
    "TT": "*/Article/VernacularTitle",
    "BTI": "BookDocument/Book/BookTitle",
    "JT": "*/Article/Journal/Title",
    "TA": "*/Article/Journal/ISOAbbreviation",
    "IS": "*/Article/Journal/ISSN",
    "VI": "*/Article/Journal/JournalIssue/Volume",
    "IP": "*/Article/Journal/JournalIssue/Issue",
    "PG": "*/Article/Pagination/MedlinePgn",
    "AID": "*/ArticleIdList/ArticleId[@IdType='doi']",
    "LID": "*/Article/ELocationID[@EIdType='doi']",
    "PMC": "*/ArticleIdList/ArticleId[@IdType='pmc']",
    "LA": "*/Article/Language | BookDocument/Language",
    "PT": "*/Article/PublicationTypeList/PublicationType | BookDocument/PublicationType",
    "AD": "*/Article/AuthorList/Author/AffiliationInfo/Affiliation",
    "MH": "*/MeshHeadingList/MeshHeading/DescriptorName",
    "OT": "*/KeywordList/Keyword",
    "CI": "*/Article/Abstract/CopyrightInformation",
}
_ABSTRACTS = {
    "AB": "*/Article/Abstract/AbstractText | BookDocument/Abstract/AbstractText",
    "OAB": "*/OtherAbstract/AbstractText",
}
_AUTHORS = "*/Article/AuthorList/Author | BookDocument/AuthorList/Author"
_DATE = "*/Article/Journal/JournalIssue/PubDate/* | BookDocument/Book/PubDate/*"


def read_pubmed_xml(path: Path, options: ReadOptions) -> Reading:
    records = map(_cells, elements(path, options, "PubmedArticle", "PubmedBookArticle"))
    return read_references(records, Source(path, "pubmed_xml"), "medline", options)


def _cells(article: Element) -> Cells:
    cells = {tag: "\n".join(map(_line, article.xpath(path))) for tag, path in _PATHS.items()}
    cells |= {tag: "\n".join(map(_part, article.xpath(path))) for tag, path in _ABSTRACTS.items()}
    cells["FAU"] = "\n".join(map(_name, article.xpath(_AUTHORS)))
    cells["DP"] = " ".join(map(_line, article.xpath(_DATE)))
    return {tag: cell.strip() for tag, cell in cells.items() if cell.strip()}


def _line(element: Element) -> str:
    return " ".join(text_in(element).split())


def _part(section: Element) -> str:
    heading = "".join(filter(str.isprintable, section.get("Label", "")))
    return f"{heading}: {_line(section)}" if heading not in ("", "UNLABELLED") else _line(section)


def _name(author: Element) -> str:
    return ", ".join(map(_line, author.xpath("LastName | ForeName | CollectiveName")))
