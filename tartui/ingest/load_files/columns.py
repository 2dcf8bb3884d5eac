"""What the columns of a load file mean. Every vendor names them a little differently."""

import re
from collections.abc import Sequence

# Without letter case and punctuation, the best first.
_NAMES = {
    "id": "controlnumber controlno controlid begbates batesbeg batesbegin beginbates "
    "begbatesnumber batesstart startbates firstbates prodbeg prodbegbates "
    "productionbegbates productionbeginbates "
    "begdoc begdocno begno begcontrol batesnumber bates docid documentid",
    "parent": "parentbates parentid parentdocid parentdocumentid parentcontrolnumber "
    "parentbegbates parentbeg parent",
    "family": "begattach beginattach attachbeg attachbegin begattachment batesbegattach begfamily "
    "begbatesattach prodbegattach productionbegattach productionbeginattachment attachrange "
    "attachmentrange familyrange groupidentifier familyid groupid familygroup",
    "family_end": "endattach attachend endattachment batesendattach endbatesattach endfamily "
    "prodendattach productionendattach productionendattachment",
    "children": "attachmentids attachids attachmentbates attachbates childbates childids",
    "text_path": "textpath textlink textfile textfilepath textfilelink extractedtextpath "
    "extractedtextfilepath fulltextpath ocrpath ocrtextpath textprecedence",
    "text": "extractedtext text fulltext ocrtext doctext body ocr abstract",
    "native": "nativepath nativelink nativefile nativefilepath nativefilelink native doclink "
    "itempath filelink",
    "file_path": "filepath",  # the native in Relativity's files; elsewhere, where it was collected
    "custodian": "custodian custodianname primarycustodian",
    "custodians": "allcustodians custodians custodianall custodiansall duplicatecustodians "
    "dupecustodians othercustodians",
    "subject": "emailsubject subject subjectline",
    "title": "title doctitle documenttitle",
    "name": "filename originalfilename nativefilename",
    "author": "author authors docauthor",
    "sent": "datesent sentdate datetimesent emaildatesent emailsentdate sent",
    "time": "timesent senttime",
    "date": "date docdate documentdate masterdate sortdate datereceived datelastmodified "
    "datemodified datecreated",
    "From": "from emailfrom sender",
    "To": "to emailto recipients recipient",
    "Cc": "cc emailcc",
    "Bcc": "bcc emailbcc",
    "Message-ID": "messageid emailmessageid internetmessageid",
    "In-Reply-To": "inreplyto inreplytoid",
}
HEADERS = ("From", "To", "Cc", "Bcc", "Message-ID", "In-Reply-To")  # kept under these names
_PATH = re.compile(r"[^\n<>|?*\"]{0,400}[\\/][^\n\\/<>|?*\"]{1,200}\.\w{1,8}")
_TEXT_PATH = re.compile(r"(?i)([^\n<>|?*\"]{0,400}[\\/][^\n\\/<>|?*\"]{1,200}|\S{1,200})\.txt")

Roles = dict[str, int]  # columns by their meaning


def roles_of(header: Sequence[str]) -> Roles:
    keys = [re.sub(r"[\W_]", "", name).casefold() for name in header]
    found = {
        role: next((keys.index(name) for name in names.split() if name in keys), None)
        for role, names in _NAMES.items()
    }
    return {role: column for role, column in found.items() if column is not None}


def is_path(cell: str) -> bool:
    return "://" not in cell and _PATH.fullmatch(cell) is not None


def is_text_path(cell: str) -> bool:
    """Rather than the text itself, which may end in a file's name."""
    first = re.split(r"[\\/]", cell[:700], maxsplit=1)[0]
    return _TEXT_PATH.fullmatch(cell) is not None and first.count(" ") < 3 and "://" not in cell


def guessed_roles(row: Sequence[str]) -> Roles:
    """For a file without a header: the control number comes first, and the native last."""
    paths = [column for column, cell in enumerate(row) if is_path(cell)]
    roles = {"id": 0}
    if texts := [column for column in paths if is_text_path(row[column])]:
        named = [column for column in texts if "native" not in row[column].casefold()]
        roles["text_path"] = (named or texts)[0]
    if natives := [column for column in paths if column != roles.get("text_path")]:
        roles["native"] = natives[-1]
    return roles
