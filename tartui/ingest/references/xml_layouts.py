"""The XML formats of databases and registries, as data for `xml_records`."""

from dataclasses import dataclass, field


@dataclass(frozen=True, eq=False)
class XmlLayout:
    """`paths` gives an XPath for each field, without namespaces."""

    format: str
    signature: str
    records: tuple[str, ...]  # their tags
    paths: dict[str, str] = field(default_factory=dict)
    # In `field_names`. Without one, fields are named like columns and all others are kept too.
    vocabulary: str = ""
    is_graph: bool = False  # `records` is the root, and its children refer to each other


_ISSUE = "*/Article/Journal/JournalIssue"
_PUBMED_DATE = f"({_ISSUE} | BookDocument/Book)/PubDate"
_EBSCO = "header/controlInfo"
_ARTICLE = f"{_EBSCO}/artinfo"
_CONTAINER = "isPartOf//*[self::Journal or self::Book or self::Periodical or self::Newspaper]"

LAYOUTS = (
    # Paths are exact, because an article's references and comments have ids and titles too.
    XmlLayout(
        "pubmed_xml",
        r"<Pubmed(Book)?Article(Set)?[\s>]",
        ("PubmedArticle", "PubmedBookArticle"),
        vocabulary="medline",
        paths={
            "PMID": "*/PMID",
            "TI": "*/Article/ArticleTitle | BookDocument/ArticleTitle",
            "TT": "*/Article/VernacularTitle | BookDocument/VernacularTitle",
            "BTI": "BookDocument/Book/BookTitle",
            "JT": "*/Article/Journal/Title",
            "TA": "*/Article/Journal/ISOAbbreviation",
            "IS": "*/Article/Journal/ISSN",
            "VI": f"{_ISSUE}/Volume",
            "IP": f"{_ISSUE}/Issue",
            "PG": "*/Article/Pagination/MedlinePgn",
            "StartPage": "*/Article/Pagination[not(MedlinePgn)]/StartPage",
            "EndPage": "*/Article/Pagination[not(MedlinePgn)]/EndPage",
            "AID": "*/ArticleIdList/ArticleId[@IdType='doi']",
            # A chapter has neither the DOI nor the authors of its book.
            "LID": "(*/Article | BookDocument[not(ArticleTitle)]/Book)/ELocationID[@EIdType='doi']",
            "PMC": "*/ArticleIdList/ArticleId[@IdType='pmc']",
            "LA": "*/Article/Language | BookDocument/Language",
            "PT": "*/Article/PublicationTypeList/PublicationType | BookDocument/PublicationType",
            "AD": "*/Article/AuthorList/Author/AffiliationInfo/Affiliation",
            "MH": "*/MeshHeadingList/MeshHeading/DescriptorName",
            "OT": "*/KeywordList/Keyword",
            "CI": "*/Article/Abstract/CopyrightInformation",
            "AB": "*/Article/Abstract/AbstractText | BookDocument/Abstract/AbstractText",
            "OAB": "*/OtherAbstract/AbstractText",
            "FAU": "(*/Article | BookDocument | BookDocument[not(AuthorList)]/Book)"
            "/AuthorList[not(@Type='editors')]/Author",
            "FED": "BookDocument/Book/AuthorList[@Type='editors']/Author",
            "PB": "BookDocument/Book/Publisher/PublisherName",
            "DP": "normalize-space(concat({}))".format(
                ", ' ', ".join(
                    f"{_PUBMED_DATE}/{part}"
                    for part in ("Year", "Month", "Day", "Season", "MedlineDate")
                )
            ),
        },
    ),
    # What publishers send to PubMed, and KoreaMed exports.
    XmlLayout(
        "article_set",
        r"<ArticleSet[\s>]",
        ("Article",),
        {
            "title": "ArticleTitle",
            "original title": "VernacularTitle",
            "abstract": "Abstract[not(AbstractText)] | Abstract/AbstractText",
            "authors": "AuthorList/Author",
            "journal": "Journal/JournalTitle",
            "volume": "Journal/Volume",
            "issue": "Journal/Issue",
            "year": "Journal/PubDate[1]/Year",
            "doi": "ArticleIdList/ArticleId[@IdType='doi'] | ELocationID[@EIdType='doi']",
        },
    ),
    XmlLayout(
        "ebsco_xml",
        r"<rec\s[^>]*>\s*<(header|plink|pdfLink)\b",
        ("rec",),
        {
            "accession number": "header/@uiTerm",
            "database": "header/@longDbName",
            "title": f"{_ARTICLE}/tig/atl[1] | {_EBSCO}[not(artinfo/tig/atl)]/bkinfo/btl[1]",
            "abstract": f"{_ARTICLE}/ab",
            "authors": f"{_ARTICLE}/aug/au | {_EBSCO}[not(artinfo/aug/au)]/bkinfo/aug/au",
            "journal": f"{_EBSCO}/jinfo/jtl",
            "book title": f"{_EBSCO}[artinfo/tig/atl != bkinfo/btl]/bkinfo/btl",
            "issn": f"{_EBSCO}/jinfo/issn",
            "year": f"{_EBSCO}/pubinfo/dt/@year",
            "volume": f"{_EBSCO}/pubinfo/vid",
            "issue": f"{_EBSCO}/pubinfo/iid",
            "first page": f"{_ARTICLE}/ppf",
            "pages": f"{_ARTICLE}/pages",
            "doi": f"{_ARTICLE}/ui[@type='doi']",
            "pmid": f"{_ARTICLE}/ui[@type='pmid']",
            "keywords": f"{_ARTICLE}/keyword | {_ARTICLE}/su | {_ARTICLE}/sug/subj",
            "document type": f"{_ARTICLE}/doctype",
            "publication type": f"{_ARTICLE}/pubtype",
            "language": f"{_EBSCO}/language",
            "url": "plink | header/displayInfo/pLink/url",
        },
    ),
    XmlLayout("ictrp_xml", r"<Trials_downloaded_from_ICTRP[\s>]", ("Trial",)),
    XmlLayout(
        "isrctn_xml",
        r"<(allTrials|fullTrial)[\s>]",
        ("trial",),
        {
            "title": "trialDescription/title",
            "Scientific title": "trialDescription/scientificTitle",
            "Plain English summary": "trialDescription/plainEnglishSummary",
            "Study hypothesis": "trialDescription/studyHypothesis",
            "Primary outcome": "trialDescription/primaryOutcome",
            "Condition": "conditions/condition/description",
            "Intervention": "interventions/intervention/description",
            "doi": "externalRefs/doi",
            "Secondary IDs": "externalRefs/eudraCTNumber | externalRefs/clinicalTrialsGovNumber",
            "date": "substring(isrctn/@dateAssigned, 1, 10)",
        },
    ),
    XmlLayout(
        "zotero_rdf",
        r"<rdf:RDF(?=[\s>][\s\S]*?<z:itemType>)",
        ("RDF",),
        is_graph=True,
        paths={
            "item type": "itemType",
            "title": "title",
            "abstract": "abstract",
            "authors": "authors//Person",
            "journal": f"{_CONTAINER}/title",
            "volume": f"volume | {_CONTAINER}/volume",
            "issue": f"number | {_CONTAINER}/number",
            "doi": f"(. | {_CONTAINER})/identifier[starts-with(., 'DOI')]",
            "issn": f"substring-after({_CONTAINER}/identifier[starts-with(., 'ISSN')], ' ')",
            "url": "identifier/URI/value",
            "keywords": "subject",
            "notes": "isReferencedBy/Memo/value",
            "extra": "description",
        },
    ),
)
