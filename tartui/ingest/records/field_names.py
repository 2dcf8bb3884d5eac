"""What databases and people call each part of a record: the one table of field names."""

from functools import cache

# For each role, its names in each vocabulary, best first. "columns" serves tables and JSON, and
# is spelled without letter case, spaces and punctuation. "wos" also serves tables whose header
# is Web of Science's tags, and "medline" PubMed's XML and Ovid's and Cochrane's tagged text.
# "json" has the paths of nested fields.
_NAMES = {
    "title": {
        "columns": "title articletitle documenttitle primarytitle titleprimary papertitle "
        "studytitle itemtitle coursetitle ti t1 headline displayname publictitle scientifictitle "
        "brieftitle officialtitle titel titre título titulo titolo tytuł заглавие название 标题 "
        "题名 篇名 title题名 タイトル 제목 titles fulltitle titleofthetrial "
        "a3fulltitleofthetrial dctitle 题目 论文题目 文献标题 文章标题 来源篇名 標題 題名 論文名 "
        "論文タイトル 論文標題 表題 논문명 논문제목 서명",
        "ris": "TI T1 CT BT TT ST",
        "medline": "TI BTI TT",
        "wos": "TI X1 Y1 Z1",
        "enw": "%T",
        "refworks": "T1",
        "endnote_xml": "title",
        "bibtex": "title",
        "json": "protocolSection.identificationModule.briefTitle "
        "protocolSection.identificationModule.officialTitle title.rendered",
    },
    "text": {
        "columns": "abstract abstractnote abstracttext notesabstract ab n2 text body content "
        "fulltext bodytext description coursedescription summary briefsummary message article "
        "abstracts contents zusammenfassung résumé resumen resumo samenvatting riassunto "
        "аннотация 摘要 summary摘要 抄録 초록 plainenglishsummary detaileddescription "
        "dcdescription 文摘 要旨 要約 アブストラクト 요약",
        "ris": "AB N2",
        "medline": "AB OAB",
        "wos": "AB X4 Y4 Z4",
        "enw": "%X",
        "refworks": "AB",
        "endnote_xml": "abstract",
        "bibtex": "abstract abstractnote summary",
        "json": "protocolSection.descriptionModule.briefSummary "
        "protocolSection.descriptionModule.detailedDescription content.rendered",
    },
    "id": {
        "columns": "id recordid documentid docid proquestdocumentid",
        "ris": "ID",
        "medline": "PMID UI",
        "wos": "UT",
        "refworks": "ID",
        "endnote_xml": "rec-number",
        "bibtex": "ID",
    },
    "label": {
        # A review tool's own column is newer than the labels that the file came with.
        "columns": "asreviewlabel screenedabstracts screenedtitles screenedtopics "
        "label labelincluded finalincluded includedfinal included "
        "includedlabel includedflag include relevant isrelevant relevance responsive finaldecision "
        "decision screeningdecision labels inclusion includeexclude screening screeningstatus "
        "screeningresult eligibility eligible entscheidung einschluss décision "
        "decisión decisão",
    },
    "authors": {
        "columns": "authors author authornames authors,primary authorfullnames firstauthors au "
        "authorstring authorshipsauthordisplayname creator creators from autor autoren auteurs "
        "autores 作者 dccreator 来源作者 著者 著者名 저자 저자명",
        "ris": "AU A1",
        "medline": "FAU AU CN",
        "wos": "AU AF CA Z2",
        "enw": "%A",
        "refworks": "A1",
        "endnote_xml": "authors",
        "bibtex": "author",
        "json": "authorships.author.display_name author.name",
    },
    "source": {
        "columns": "journal sourcetitle publicationtitle journaltitle journalbook periodicalfull "
        "journalname sourcetitleanthologytitle containertitle pubtitle "
        "primarylocationsourcedisplayname booktitle secondarytitle source so publication venue "
        "prismpublicationname 文献来源 刊名 期刊 期刊名称 来源 出处 雑誌名 収載誌 収載誌名 "
        "掲載誌 収録刊行物 資料名 학술지명 저널명 간행물명",
        "ris": "JF T2 JO JA J2 J1 BT",
        "medline": "JT TA BTI SO",
        "wos": "SO Z3",
        "enw": "%J %B",
        "refworks": "JF JO T2",
        "endnote_xml": "secondary-title full-title alt-title",
        "bibtex": "journal journaltitle booktitle",
        "json": "primary_location.source.display_name host_venue.display_name "
        "journalInfo.journal.title journal.name journal.title source.name",
    },
    "section": {"columns": "section department faculty"},
    "date": {
        "columns": "date publicationdate datepublished published year publicationyear "
        "publishedyear pubyear py dateofpublication pubdate issued firstposted dateregistration "
        "dateofregistration prismcoverdate yr 发表时间 出版日期 出版日付 発行日 発行年月 발행일 "
        "발행년월 年 年份 出版年 発行年 발행년도 발행연도 발행년 출판년",
        "ris": "PY Y1 DA",
        "medline": "DP YR",
        "wos": "PY",
        "enw": "%D %8",
        "refworks": "YR FD",
        "endnote_xml": "year pub-dates",
        "bibtex": "date year",
        "json": "protocolSection.statusModule.studyFirstPostDateStruct.date",
    },
    "year": {
        "columns": "year publicationyear publishedyear pubyear py yr jahr année año "
        "yearofpublication 年 年份 出版年 発行年 발행년도 발행연도 발행년 출판년",
        "ris": "PY Y1 DA",
        "wos": "PY EA",
    },
    "doi": {
        "columns": "doi di do doilink digitalobjectidentifier itemdoi prismdoi urldoi doidoi",
        "ris": "DO DI L3 M3 UR L2",
        "medline": "LID AID DO DOI",
        "wos": "DI",
        "enw": "%R %U",
        "refworks": "DO",
        "endnote_xml": "electronic-resource-num related-urls",
        "bibtex": "doi url",
        "json": "externalIds.DOI",
    },
    "pmid": {
        "columns": "pmid pubmedid medlinepmid",
        "ris": "PM",
        "medline": "PMID",
        "wos": "PM",
        "refworks": "PMID",
        "bibtex": "pmid pubmed_id",
        "json": "ids.pmid externalIds.PubMed",
    },
    "volume": {
        "columns": "volume vol journalvolume bibliovolume vl 卷 巻 권",
        "ris": "VL",
        "medline": "VI VL",
        "wos": "VL",
        "enw": "%V",
        "refworks": "VO vo",
        "endnote_xml": "volume",
        "bibtex": "volume",
        "json": "biblio.volume journalInfo.volume journal.volume",
    },
    "issue": {
        "columns": "issue issuenumber journalissue biblioissue number 期 号 호",
        "ris": "IS CP",
        "medline": "IP",
        "wos": "IS",
        "enw": "%N",
        "refworks": "IS",
        "endnote_xml": "number issue",
        "bibtex": "number issue",
        "json": "biblio.issue journalInfo.issue",
    },
    "pages": {
        "columns": "pages page pagination pagerange pageinfo startpage pagestart firstpage "
        "bibliofirstpage 页码 ページ 페이지 수록면 시작페이지",
        "ris": "SP",
        "medline": "PG StartPage",
        "wos": "BP",
        "enw": "%P",
        "refworks": "SP",
        "endnote_xml": "pages",
        "bibtex": "pages",
        "json": "biblio.first_page journal.pages",
    },
    "last_page": {
        "columns": "endpage pageend lastpage otherpages bibliolastpage 끝페이지",
        "ris": "EP",
        "wos": "EP",
        "refworks": "OP",
        "json": "biblio.last_page",
        "medline": "EndPage",
    },
    "issn": {
        "columns": "issn issns issnisbn isbnissn",
        "ris": "SN",
        "medline": "IS",
        "wos": "SN EI",
        "enw": "%@",
        "refworks": "SN",
        "endnote_xml": "isbn",
        "bibtex": "issn",
        "json": "primary_location.source.issn_l journalInfo.journal.issn",
    },
    "url": {
        "columns": "url link plink documenturl externalurl articleurl fulltextrecordlink pdflink "
        "studyurl webaddress fulltexturl 网址",
        "ris": "UR L2",
        "enw": "%U",
        "refworks": "UL LK",
        "endnote_xml": "related-urls web-urls",
        "bibtex": "url",
        "json": "primary_location.landing_page_url",
    },
    "keywords": {
        "columns": "keywords authorkeywords keyword manualtags indexkeywords meshterms kw "
        "identifierkeyword 关键词 關鍵詞 キーワード 키워드 저자키워드 주제어",
        "ris": "KW",
        "medline": "OT MH KW KY",
        "wos": "DE ID X5 Y5 Z5",
        "enw": "%K",
        "refworks": "K1",
        "endnote_xml": "keywords",
        "bibtex": "keywords author_keywords",
        "json": "keywordList.keyword protocolSection.conditionsModule.keywords",
    },
    "type": {
        "columns": "documenttype publicationtype itemtype referencetype typeofreference "
        "entrytype doctype contenttype type publicationtypes 来源库 文献类型 論文種類",
        "ris": "TY",
        "medline": "PT",
        "wos": "DT PT",
        "enw": "%0",
        "refworks": "RT",
        "endnote_xml": "ref-type",
        "bibtex": "ENTRYTYPE",
        "json": "pubTypeList.pubType",
    },
    "language": {
        "columns": "language languages languageoforiginaldocument articlelanguage "
        "languageofpublication lang 语种 言語 언어",
        "ris": "LA",
        "medline": "LA LG",
        "wos": "LA",
        "enw": "%G",
        "refworks": "LA",
        "endnote_xml": "language",
        "bibtex": "language langid",
    },
    # A trial's own number in its registry, and the numbers that it has in others.
    "registry": {
        "columns": "trialid nctnumber nctid isrctn eudractnumber trialnumber mainid",
        "json": "protocolSection.identificationModule.nctId",
    },
    "other_registries": {
        "columns": "secondaryid secondaryids otherids clinicaltrialsgovnumber eudractnumber "
        "eudractctisnumber a52usnctclinicaltrialsgovregistrynumber",
        "json": "protocolSection.identificationModule.secondaryIdInfos.id",
    },
    # Together these are the text of a trial that has no summary.
    "trial": {
        "columns": "scientifictitle condition conditions medicalcondition medicalconditions "
        "e11medicalconditionsbeinginvestigated studyhypothesis e21mainobjectiveofthetrial "
        "intervention interventions product primaryoutcome primaryoutcomemeasure "
        "primaryoutcomemeasures outcomemeasures primaryendpoint e51primaryendpoints "
        "inclusioncriteria e3principalinclusioncriteria",
        "json": "protocolSection.conditionsModule.conditions "
        "protocolSection.armsInterventionsModule.interventions.name",
    },
    # People's notes. ASReview, Rayyan and tartui leave their decisions there too.
    "notes": {
        "columns": "notes note researchnotes personalnotes reviewernotes screeningnotes mynotes "
        "comments comment reviewercomments notizen notas 备注 メモ 메모",
        "ris": "N1 RN",
        "enw": "%Z %<",
        "refworks": "NO",
        "endnote_xml": "notes research-notes",
        "bibtex": "note annote annotation comment",
    },
}
# These columns name a document only where nothing better does.
WEAK_TITLES = ["subject", "name", "coursename"]
# In a table only the best title and text columns count. These fill their gaps, as do translations.
STAND_INS = "scientifictitle officialtitle detaileddescription x1 y1 z1 x4 y4 z4"
LANGUAGES = (
    "original translated foreign multilingual scielo englishtransliteration english eng en "
    "spanish es portuguese pt french fr german de russian ru chinese zh cn japanese ja korean "
    "kor ko 中文 英文 外文 和文 英語 日本語 국문 영문 한글 한국어 영어 외국어 다국어 원어 기타"
)


@cache
def names_in(vocabulary: str) -> dict[str, list[str]]:
    """For each role that the vocabulary has, its names, best first."""
    return {role: row[vocabulary].split() for role, row in _NAMES.items() if vocabulary in row}
