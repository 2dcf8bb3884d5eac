"""The winmail.dat in which Outlook packs a mail's body and attachments. In a guarded process."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any

from tnefparse import TNEF

from tartui.ingest.outlook.items import MapiItem, MapiProperties, Pid, check_depth
from tartui.ingest.outlook.mime import as_mime

_OLDER_NAMES = {TNEF.ATTSUBJECT: Pid.SUBJECT, TNEF.ATTDATESENT: Pid.SUBMIT_TIME}


def tnef_as_mime(content: bytes) -> bytes:
    return as_mime(_item(TNEF(content, do_checksum=False), 0))


def _item(tnef: TNEF, depth: int) -> MapiItem:
    check_depth(depth)
    item = MapiItem(_properties(tnef.mapiprops))
    for each in tnef.msgprops:
        if each.name == TNEF.ATTRECIPTABLE:
            item.recipients = [_properties(recipient) for recipient in each.data]
        elif each.name == TNEF.ATTFROM:
            item.properties.setdefault(Pid.SENDER_NAME, each.data[0])
            item.properties.setdefault(Pid.SENDER_ADDRESS, each.data[2])
        elif each.name in _OLDER_NAMES:
            item.properties.setdefault(_OLDER_NAMES[each.name], each.data)
    # The library strips zeros off the packed RTF, and then puts back too few.
    rtf = tnef._rtfbody and tnef._rtfbody + bytes(16)
    bodies = {Pid.BODY: tnef.body, Pid.HTML: tnef.htmlbody, Pid.RTF: rtf}
    item.properties |= {pid: body for pid, body in bodies.items() if body}
    if (tnef.codepage or "").startswith("cp"):
        item.properties.setdefault(Pid.CODE_PAGE, int(tnef.codepage[2:]))
    for attachment in tnef.attachments:
        about = _properties(attachment.mapi_attrs) | {Pid.SHORT_NAME: attachment._name}
        inner = getattr(attachment, "embed", None)
        item.attachments.append((about, _item(inner, depth + 1) if inner else attachment.data))
    return item


def _properties(attributes: Iterable[Any]) -> MapiProperties:
    values = {each.name: each.data for each in attributes}
    return {pid: v for pid, v in values.items() if isinstance(v, str | bytes | int | datetime)}
