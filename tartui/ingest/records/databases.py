"""The database that a record was exported from, where its format leaves no doubt."""

import re

from tartui.model.document import Document, Kind
from tartui.model.text import one_line

_PUBMED, _SCOPUS, _WEB_OF_SCIENCE = "PubMed", "Scopus", "Web of Science"
_BY_FORMAT = {
    "pubmed_xml": _PUBMED,
    "pubmed_abstracts": _PUBMED,
    "pubmed_summaries": _PUBMED,
    "scopus": _SCOPUS,
    "wos": _WEB_OF_SCIENCE,
    "ictrp_xml": "WHO ICTRP",
    "isrctn_xml": "ISRCTN",
    "euctr": "EU Clinical Trials Register",
}
# Columns that only one database's own export has together.
_BY_COLUMNS = {
    ("PMID", "OWN"): _PUBMED,
    ("PMID", "Journal/Book", "Create Date"): _PUBMED,
    ("NCT Number", "Study Title"): "ClinicalTrials.gov",
    ("NCT Number", "Title", "Status"): "ClinicalTrials.gov",
    ("protocolSection.identificationModule.nctId",): "ClinicalTrials.gov",
    ("TrialID", "Source Register"): "WHO ICTRP",
    ("Document Title", "Publication Title", "IEEE Terms"): "IEEE Xplore",
}
_COVERAGE = re.compile(r"\s*<[^<>]*>$")  # Ovid's, as in "ERIC <1992 to June 2024>"
_EMBASE_NUMBER = re.compile(r"L\d{5,}")


def database_of(record: Document) -> str:
    """Empty if it is not certain."""
    if record.kind is Kind.MAIL:
        return ""
    cells, file_format = record.fields, record.details.get("format", "")
    if file_format in _BY_FORMAT:
        return _BY_FORMAT[file_format]
    if file_format == "ris" and "DB" in cells:
        if _EMBASE_NUMBER.fullmatch(cells.get("U2", "")):  # whose DB tag may say Medline
            return "Embase"
        name = _COVERAGE.sub("", cells["DB"])
        is_code = name.islower() and " " not in name  # EBSCO's, such as "aph"
        return "" if is_code or "\n" in name else one_line(name)
    if cells.get("UT", cells.get("AN", "")).startswith("WOS:"):
        return _WEB_OF_SCIENCE
    if cells.get("Source", cells.get("source")) == _SCOPUS:
        return _SCOPUS
    if "<" in cells:  # Ovid numbers its records, and imitates PubMed's tags
        return ""
    fitting = (name for columns, name in _BY_COLUMNS.items() if all(c in cells for c in columns))
    return next(fitting, "")
