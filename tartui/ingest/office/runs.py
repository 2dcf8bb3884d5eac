"""The text in a part of a .docx, .pptx or .xlsx file, which all mark paragraphs and runs alike."""

from lxml import etree

from tartui.ingest.text.elements import Element
from tartui.ingest.text.markup import LEVEL, RAISED, with_powers
from tartui.model.text import clean

# What an element adds to the text where it starts and ends. "sup" and "den" are in formulas.
_STARTS = {
    "p": "\n", "br": "\n", "cr": "\n", "tab": "\t", "ptab": "\t", "noBreakHyphen": "-", "rt": "(",
    "sup": RAISED, "den": "/",
}  # fmt: skip
_ENDS = {"txbxContent": "\n", "rt": ")", "sup": LEVEL}
# Layout settings, the old place of moved text, and the copy of a text box kept for old programs.
_UNSEEN = ("{*}pPr", "{*}moveFrom", "{*}Fallback")


def part_text(part: Element) -> str:
    etree.strip_elements(part, *_UNSEEN)
    tags = [f"{{*}}{name}" for name in {"t", *_STARTS, *_ENDS}]
    raised = {
        mark.getparent().getparent()
        for mark in part.iterfind(".//{*}r/{*}rPr/{*}vertAlign")
        if "superscript" in mark.attrib.values()
    }
    pieces = []
    for event, element in etree.iterwalk(part, ("start", "end"), tag=tags):
        name = etree.QName(element).localname
        if event == "end":
            pieces.append(_ENDS.get(name, ""))
        elif name != "t":
            pieces.append(_STARTS.get(name, ""))
        elif element.getparent() in raised:
            pieces += [RAISED, element.text or "", LEVEL]
        else:
            pieces.append(element.text or "")
    return clean(with_powers("".join(pieces))).strip()
