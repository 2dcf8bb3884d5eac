"""An Outlook item as its properties, which .msg, .pst and winmail.dat files all hold."""

from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from enum import IntEnum

from oxmsg.domain.encodings import encoding_from_codepage
from oxmsg.domain.model import UnrecognizedCodePageError, UnsupportedEncodingError

from tartui.ingest.archive import MAX_DEPTH
from tartui.model.errors import TartuiError

# Bytes are binary, or text in a code page.
MapiValue = str | bytes | int | datetime
MapiProperties = dict[int, MapiValue]
INTEGER, TIME, UNICODE, STRING, BINARY = 0x03, 0x40, 0x1F, 0x1E, 0x102  # types of property


class Pid(IntEnum):
    """Property ids, from [MS-OXPROPS]."""

    MESSAGE_CLASS = 0x001A
    SUBJECT = 0x0037
    SUBMIT_TIME = 0x0039
    REPRESENTING_NAME = 0x0042
    REPRESENTING_ADDRESS = 0x0065
    TOPIC = 0x0070
    HEADERS = 0x007D
    RECIPIENT_TYPE = 0x0C15
    SENDER_NAME = 0x0C1A
    SENDER_ADDRESS = 0x0C1F
    DISPLAY_BCC = 0x0E02
    DISPLAY_CC = 0x0E03
    DISPLAY_TO = 0x0E04
    DELIVERY_TIME = 0x0E06
    BODY = 0x1000
    RTF = 0x1009
    HTML = 0x1013
    MESSAGE_ID = 0x1035
    REFERENCES = 0x1039
    IN_REPLY_TO = 0x1042
    DISPLAY_NAME = 0x3001
    ADDRESS = 0x3003
    CREATION_TIME = 0x3007
    MAIL_COUNT = 0x3602
    DATA = 0x3701
    SHORT_NAME = 0x3704
    METHOD = 0x3705
    LONG_NAME = 0x3707
    MIME_TYPE = 0x370E
    CONTENT_ID = 0x3712
    FLAGS = 0x3714
    SMTP_ADDRESS = 0x39FE
    INTERNET_CODE_PAGE = 0x3FDE
    CODE_PAGE = 0x3FFD
    SENDER_SMTP_ADDRESS = 0x5D01
    REPRESENTING_SMTP_ADDRESS = 0x5D02


@dataclass
class MapiItem:
    """An attachment is its properties and what it holds: bytes, a mail, or why it cannot be had."""

    properties: MapiProperties
    recipients: list[MapiProperties] = field(default_factory=list)
    attachments: list[tuple[MapiProperties, "bytes | MapiItem | str"]] = field(default_factory=list)


def check_depth(depth: int) -> None:
    if depth > MAX_DEPTH:
        raise TartuiError(f"attachments nested over the limit of {MAX_DEPTH} deep")


def charset_of(code_page: MapiValue | None) -> str | None:
    with suppress(UnrecognizedCodePageError, UnsupportedEncodingError):
        return encoding_from_codepage(code_page) if isinstance(code_page, int) else None
    return None
