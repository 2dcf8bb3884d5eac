"""The formats that put a tag or a label before each value, as data for `tagged`."""

import re
from dataclasses import dataclass


@dataclass(frozen=True)
class Dialect:
    """`line` has groups for the tag and the value. A record has each of `openers` once.

    Without `openers`, they are the file's first tag and the title's.
    """

    format: str
    signature: str  # what follows a line break; `recognition` puts one before the first line
    line: re.Pattern[str]
    vocabulary: str = ""  # in `field_names`; without one, the tags are named like columns
    openers: tuple[str, ...] = ()
    closer: str = ""
    listing: tuple[str, ...] = ()  # tags whose untagged further lines are items, not wrapping
    ignored: tuple[str, ...] = ()  # tags of the file, not of a record
    filler: re.Pattern[str] | None = None  # lines that only number or divide the records
    loose_line: re.Pattern[str] | None = None  # for a file in which `line` finds no title


_NUMBER = re.compile(r"\s*(?:\[?\d{1,5}[\].、]|\d+/\d+|[-=_]{5,})\s*$")
_MEDLINE = re.compile(
    r"(<(?=\d+>\s*$)|[A-Z][A-Z0-9]{1,3}(?=\s{0,2}[-–](?:\s|$)))(?:\d+>|\s*[-–](.*))"
)
_CHINESE_TITLE = r"【(?:标\s*题|题\s*名|篇\s*名|来源篇名|中文标题)】"
_ABSTRACT_PART = "目的|背景|方法|结果|结论|对象|意义|讨论"

DIALECTS = {
    "ris": Dialect(
        "ris",
        r"[ \t]*TY\s{0,3}- *\w*\s*\n(.*\n){0,3}?[ \t]*[A-Z][A-Z0-9]\s{0,3}-",
        re.compile(r"\s*([A-Z][A-Z0-9]|DOI|PMID)(?:\s\s[-–]|(?<=ER)\s*-?\s*$)(.*)"),
        vocabulary="ris",
        openers=("TY",),
        closer="ER",
        listing=(
            *("KW", "AU", "A1", "A2", "A3", "AD", "N1"),
            *("UR", "SN", "DB", "DO", "L1", "L2", "RN"),
        ),
        # Without the standard's two spaces, a line of text such as "CI - 95%" passes for a tag.
        loose_line=re.compile(r"\s*([A-Z][A-Z0-9])(?:\s+-|-\s|(?<=ER)\s*-?\s*$)(.*)"),
    ),
    # PubMed's .nbib, and Ovid's imitation, which numbers its records.
    "medline": Dialect(
        "medline", r"PMID- *\d|<\d+>\s*\n[A-Z]{2} +- ", _MEDLINE, "medline", ("PMID", "<")
    ),
    # The same from databases that have no PMID, such as KoreaMed.
    "like_medline": Dialect(
        "medline",
        r"(?<=\A\n)(?!TY|AU|PMID)(?=[A-Z]{2}[A-Z ]{2}- )(?![\s\S]*\n *(?:TY|ER|PMID) *-)"
        r"[\s\S]*?^TI  - ",
        _MEDLINE,
        vocabulary="medline",
    ),
    "web_of_science": Dialect(
        "wos",
        r"FN .*\n+VR \d|PT [A-Z] *\n+[A-Z][A-Z0-9] ",
        re.compile(r"([A-Z][A-Z0-9])(?:\s(.*)|$)"),
        vocabulary="wos",
        openers=("PT",),
        closer="ER",
        listing=("AU", "AF", "BA", "BF", "BE", "CA", "GP", "C1", "CR", "Z2"),
        ignored=("FN", "VR", "EF"),
    ),
    "endnote_tagged": Dialect(
        "enw",
        r"%[0TA] .*\n+%\S ",
        re.compile(r"(%[!-~])(?:\s(.*)|$)"),
        vocabulary="enw",
        openers=("%0", "%T"),
        listing=("%K", "%A", "%U", "%Z", "%+", "%@", "%<"),
    ),
    # CNKI writes the volume's tag in lower case.
    "refworks": Dialect(
        "refworks",
        r"RT (?:[A-Z]|[^\x00-\x7f]).*\n+[A-Z][A-Z0-9] ",
        re.compile(r"([A-Z][A-Z0-9]|PMID|PMCID|vo)(?:\s(.*)|$)"),
        vocabulary="refworks",
        openers=("RT",),
        listing=("NO",),
    ),
    "cochrane": Dialect(
        "medline",
        r"Record #\d+ of \d+\s*\n[A-Z]{2}: ",
        re.compile(r"(Record(?= #\d+ of)|(?:[A-Z]{2}|DOI)(?=:(?:\s|$))):?(.*)"),
        vocabulary="medline",
        openers=("Record",),
    ),
    # Ovid's text for the eye: a label on a line of its own, and the value indented below.
    "ovid": Dialect(
        "ovid",
        r"<\d+>\s*\n[A-Z][a-z][\w /]*\n +\S",
        re.compile(r"(<(?=\d+>\s*$)|[A-Z][\w /()&'-]{1,50}?(?=\s*$))(?:\d+>)?()"),
        openers=("<",),
        listing=("Author", "Authors", "Authors Full Name", "Keyword Heading"),
    ),
    "noteexpress": Dialect(
        "noteexpress",
        r"\{Reference Type\}\s*[:：]",
        re.compile(r"\s*\{([A-Za-z][^{}]{0,40})\}\s*[:：](.*)"),
        openers=("Reference Type",),
    ),
    "cnki": Dialect(
        "cnki",
        r"(?:SrcDatabase-来源\w+|Title-(?:题名|篇名))\s*[:：]",
        re.compile(r"\s*([A-Za-z]{2,20}-[^\W\d_a-z]{1,12})\s*[:：](.*)"),
        filler=_NUMBER,
    ),
    # SinoMed, VIP, Wanfang and CSSCI. An article may open like this too, but names no journal.
    "bracketed": Dialect(
        "bracketed",
        rf".{{0,8}}{_CHINESE_TITLE}(?=[\s\S]*?\n【(?:出\s*处|刊\s*名|期\s*刊)】)",
        re.compile(rf"\s*(?:\[?\d+[\].、]?\s*)?【(?!{_ABSTRACT_PART})([^】]{{1,12}})】[:：]?(.*)"),
        filler=_NUMBER,
    ),
    # The EU Clinical Trials Register's summaries and full details.
    "euctr": Dialect(
        "euctr",
        r"EudraCT Number: +\d{4}-.*\n+Sponsor(?:'s)? Protocol",
        re.compile(
            r"([A-P]\.[\w.]*\s?[^:]{1,250}|EudraCT Number|Sponsor[\w' ]+|Full Title|Start Date|"
            r"Medical condition|Disease|Population Age|Gender|Trial (?:protocol|Status)|Link|"
            r"National Competent Authority|Clinical Trial Type|Date on which[\w ]+):(.*)"
        ),
        openers=("EudraCT Number",),
        filler=re.compile(r"(?:Summary|[ABDFGNP]\. [A-Z][\w ]+|E\. General Information.*)\s*$"),
    ),
}
