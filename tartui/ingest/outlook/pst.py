"""Outlook's .pst and .ost stores. This runs in a guarded process."""

import ctypes
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager, suppress
from itertools import groupby
from pathlib import Path
from typing import Any

import pypff

from tartui.ingest.outlook import items
from tartui.ingest.outlook.items import MapiItem, MapiProperties, Pid, check_depth
from tartui.ingest.outlook.mime import as_mime
from tartui.model.errors import DAMAGED, TartuiError
from tartui.model.text import one_line

Route = tuple[int, ...]  # to a folder, by its position in each one above it
_ATTACHED_MAIL = 5  # among the methods of attaching


def list_folders(path: Path, beat: Callable[[], None]) -> list[tuple[Route, str, int | None]]:
    """Each with its path and its number of mails, which is None if it is damaged."""
    found: list[tuple[Route, str, int | None]] = []
    with _root(path) as root:
        waiting: list[tuple[Route, tuple[str, ...]]] = [((), ())]
        while waiting:
            beat()
            route, names = waiting.pop()
            try:
                folder = _folder(root, route)
                if route:
                    names += (one_line(folder.name or "").replace("/", "_") or "_",)
                below = reversed(range(folder.number_of_sub_folders))
                waiting += [((*route, position), names) for position in below]
                found.append((route, "/".join(names), folder.number_of_sub_messages))
            except OSError:
                found.append((route, "/".join(names), None))
    return found


def read_mails(job: tuple[Path, list[tuple[Route, int]]]) -> Generator[bytes | str, None, None]:
    """For each folder and position, the mail as an .eml file, or why it cannot be read."""
    path, places = job
    with _root(path) as root:
        for route, inside in groupby(places, lambda place: place[0]):
            folder = _folder(root, route)
            for _, position in inside:
                try:
                    yield as_mime(_item(folder.get_sub_message(position), 0))
                except TartuiError as error:
                    yield str(error)
                except OSError:
                    yield DAMAGED


@contextmanager
def _root(path: Path) -> Iterator[Any]:
    store = pypff.file()
    try:
        store.open(str(path))
    except OSError as error:
        raise TartuiError(f"{DAMAGED}. Outlook's Inbox Repair tool may mend a copy") from error
    try:
        yield store.root_folder
    finally:
        store.close()


def _folder(folder: Any, route: Route) -> Any:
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
        except OSError:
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
