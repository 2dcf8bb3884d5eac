"""Outlook's .msg files. This runs in a guarded process.

The library's own `Message` fails on some code pages and cannot open an attached mail.
"""

import io
from contextlib import suppress

import olefile
from oxmsg.properties import Int32Property, TimeProperty
from oxmsg.storage import Storage

from tartui.ingest.office.compound import file_in_stream
from tartui.ingest.outlook import items
from tartui.ingest.outlook.items import MapiItem, MapiProperties, Pid, check_depth
from tartui.ingest.outlook.mime import as_mime

# By [MS-OXMSG], the bytes before the properties, and those of each.
_TOP_HEADER, _ATTACHED_HEADER, _OTHER_HEADER, _PROPERTY = 32, 24, 8, 16
_PROPERTIES = "__properties_version1.0"


def msg_as_mime(content: bytes) -> bytes:
    with olefile.OleFileIO(io.BytesIO(content)) as file:
        return as_mime(_item(Storage.from_ole(file), 0))


def _item(storage: Storage, depth: int) -> MapiItem:
    check_depth(depth)
    item = MapiItem(_properties(storage, _ATTACHED_HEADER if depth else _TOP_HEADER))
    item.recipients = [_properties(each) for each in storage.iter_recipient_storages()]
    for attachment in storage.iter_attachment_storages():
        about = _properties(attachment)
        item.attachments.append((about, _content(attachment, about, depth)))
    return item


def _content(attachment: Storage, about: MapiProperties, depth: int) -> bytes | MapiItem | str:
    if isinstance(content := about.pop(Pid.DATA, None), bytes):
        return content
    for inner in attachment.storages:
        if any(stream.name == _PROPERTIES for stream in inner.streams):
            return _item(inner, depth + 1)
        for stream in inner.streams:
            if file := file_in_stream(stream.name, stream.bytes_, ""):
                about.setdefault(Pid.LONG_NAME, file.name)
                return file.data()
    return "an object of another program" if attachment.storages else "only a link to a file"


def _properties(storage: Storage, header: int = _OTHER_HEADER) -> MapiProperties:
    properties, listed = MapiProperties(), storage.properties_stream_bytes
    for start in range(header, len(listed) - _PROPERTY + 1, _PROPERTY):
        each = Int32Property(entry := listed[start : start + _PROPERTY])
        with suppress(KeyError, OverflowError, ValueError):  # its stream is missing, or no time
            if each.ptyp == items.INTEGER:
                properties[each.pid] = each.value
            elif each.ptyp == items.TIME:
                properties[each.pid] = TimeProperty(entry).value
            elif each.ptyp in (items.UNICODE, items.STRING, items.BINARY):
                value = storage.property_stream_bytes(each.pid, each.ptyp)
                is_text = each.ptyp == items.UNICODE
                properties[each.pid] = value.decode("utf-16-le", "replace") if is_text else value
    return properties
