"""Outlook's .pst and .ost stores. This runs in a guarded process."""

import ctypes
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager, suppress
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

import pypff

from tartui.ingest.outlook import items
from tartui.ingest.outlook.items import MapiItem, MapiProperties, Pid, check_depth
from tartui.ingest.outlook.mime import as_mime
from tartui.model.errors import DAMAGED, TartuiError
from tartui.model.text import counted, one_line

Route = tuple[int, ...]  # to a folder, by its position in each one above it
_DAMAGE = (OSError, MemoryError)  # pypff raises the second where it cannot make an item
_REPAIR = "Outlook's Inbox Repair tool may mend a copy"
_SEARCH_FOLDER = 3  # the low bits of its id. It counts mails that lie elsewhere
_ATTACHED_MAIL = 5  # among the methods of attaching


class StoredFolder(NamedTuple):
    route: Route
    name: str  # with those above it
    mails: int = 0
    problem: str = ""


def list_folders(path: Path, beat: Callable[[], None]) -> list[StoredFolder]:
    found = []
    with _opened(path) as store:
        waiting: list[tuple[Route, tuple[str, ...]]] = [((), ())]
        while waiting:
            beat()
            route, names = waiting.pop()
            mails, problem = 0, f"a folder that is {DAMAGED}"
            with suppress(*_DAMAGE):  # which keeps as much as was learnt before it
                folder = _folder(store, route)
                names += (_name(folder),) if route else ()
                with suppress(*_DAMAGE):
                    mails = folder.number_of_sub_messages
                below = reversed(range(folder.number_of_sub_folders))
                waiting += [((*route, position), names) for position in below]
                problem = _missing(folder)
            found.append(StoredFolder(route, "/".join(names), mails, problem))
        if orphans := store.number_of_orphan_items:
            problem = f"{counted(orphans, 'item')} in no folder. {_REPAIR}"
            found.append(StoredFolder((), "Lost", problem=problem))
    return found


def _name(folder: Any) -> str:
    with suppress(*_DAMAGE):
        return one_line(folder.name or "").replace("/", "_") or "_"
    return "_"


def _missing(folder: Any) -> str:
    """libpff passes over what a damaged index no longer leads to."""
    stated = _properties(folder.get_record_set(0)).get(Pid.MAIL_COUNT)
    if folder.identifier & 0x1F == _SEARCH_FOLDER or not isinstance(stated, int):
        return ""
    missing = stated - folder.number_of_sub_messages
    return f"{missing:,} of its {stated:,} mails cannot be found. {_REPAIR}" if missing > 0 else ""


def read_mails(job: tuple[Path, list[tuple[Route, int]]]) -> Generator[bytes | str, None, None]:
    """For each folder and position, the mail as an .eml file, or why it cannot be read."""
    path, places = job
    with _opened(path) as store:
        for route, inside in groupby(places, lambda place: place[0]):
            folder = _folder(store, route)
            for _, position in inside:
                try:
                    yield as_mime(_item(folder.get_sub_message(position), 0))
                except TartuiError as error:
                    yield str(error)
                except _DAMAGE:
                    yield DAMAGED


@contextmanager
def _opened(path: Path) -> Iterator[Any]:
    store = pypff.file()
    try:
        store.open(str(path))
    except _DAMAGE as error:
        raise TartuiError(f"{DAMAGED}. {_REPAIR}") from error
    try:
        yield store
    finally:
        store.close()


def _folder(store: Any, route: Route) -> Any:
    folder = store.root_folder
    for position in route:
        folder = folder.get_sub_folder(position)
    return folder


def _item(message: Any, depth: int) -> MapiItem:
    check_depth(depth)
    item = MapiItem(_properties(message.get_record_set(0)))
    with suppress(OSError):  # the names are among its own properties too
        if (recipients := message.recipients) is not None:
            item.recipients = [_properties(each) for each in recipients.record_sets]
    for position in range(message.number_of_attachments):
        about = MapiProperties()
        try:
            attachment = message.get_attachment(position)
            about = _properties(attachment.get_record_set(0))
            item.attachments.append((about, _content(attachment, about, depth)))
        except _DAMAGE:
            item.attachments.append((about, DAMAGED))
    return item


def _content(attachment: Any, about: MapiProperties, depth: int) -> bytes | MapiItem | str:
    if about.get(Pid.METHOD) == _ATTACHED_MAIL:
        if not _load_attached_mail(attachment):
            return "a mail attached inside a .pst. Save it from Outlook as .msg"
        return _item(attachment.get_sub_item(0), depth + 1)
    return attachment.read_buffer(attachment.size) if attachment.size else b""


def _load_attached_mail(attachment: Any) -> bool:
    """Make it the attachment's sub-item, by a call of libpff that pypff does not wrap.

    The build for Windows does not export that call.
    """
    library = ctypes.CDLL(pypff.__file__)
    if not hasattr(library, "libpff_attachment_get_item"):
        return False
    # In pypff_item_t, libpff's item comes right after the head of the Python object.
    handle = ctypes.c_void_p.from_address(id(attachment) + object.__basicsize__)
    mail = ctypes.c_void_p()
    if library.libpff_attachment_get_item(handle, ctypes.byref(mail), None) != 1:
        return False
    library.libpff_item_free(ctypes.byref(mail), None)
    return True


def _properties(record_set: Any) -> MapiProperties:
    properties = MapiProperties()
    for entry in record_set.entries:
        pid, kind = entry.entry_type, entry.value_type
        if pid == Pid.DATA or not (data := entry.data):
            continue
        if kind == items.INTEGER:
            properties[pid] = entry.data_as_integer
        elif kind == items.TIME:
            with suppress(OSError, OverflowError, ValueError):
                properties[pid] = entry.data_as_datetime
        elif kind in (items.UNICODE, items.STRING, items.BINARY):
            properties[pid] = data.decode("utf-16-le", "replace") if kind == items.UNICODE else data
    return properties
