"""The natives of a volume. Each is checked against its hash, and searched for what is withheld."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePosixPath

from tartui.ingest.containers.inventory import hashes_inside
from tartui.ingest.containers.natives import NativeFile, native_files
from tartui.model.document import Kind
from tartui.model.errors import TartuiError
from tartui.model.watching import OnStep
from tartui.output.production.items import VolumeItem
from tartui.output.production.withholding import Withholding
from tartui.store.custody.places import FILE_KINDS

_FILES_A_FOLDER = 1_000


def place_in_volume(kind: str, position: int, name: str) -> str:
    return f"{kind}/{position // _FILES_A_FOLDER + 1:04}/{name}"


def hold_back_containers(items: Sequence[VolumeItem], withholding: Withholding) -> None:
    """A native holds its attachments and all its pages. `items` include the withheld ones."""
    for item in items:
        if any(row in withholding.reasons for row in item.rows):
            if item.kind is Kind.PAGE:
                item.no_native = "it has a page that is withheld"
            for container in item.ancestors:
                container.no_native = container.no_native or f"it holds {item.id}"


def write_natives(
    folder: Path | None, items: Sequence[VolumeItem], withholding: Withholding, on_step: OnStep
) -> dict[VolumeItem, str]:
    """Returns those whose original is gone or has changed. Without a folder, it only checks."""
    positions = {item: position for position, item in enumerate(items)}
    wanted, missing = [], {}
    for item in items:
        if item.originals and not withholding.covers(item.rows):
            wanted.append(item)
        elif item.kind in FILE_KINDS and not item.no_native:
            item.no_native = "no readable original is on record. If there is one, add it again"
    for done, (item, native) in enumerate(_originals(wanted)):
        on_step("Natives", done, len(wanted))
        if isinstance(native, TartuiError):
            if not item.no_native:
                missing[item] = item.no_native = str(native)
            continue
        if withholding.reasons:
            _search(item, native, withholding)
        if not (item.no_native or withholding.covers(item.rows)):
            suffix = PurePosixPath(native.name).suffix.lower()
            if not re.fullmatch(r"\.[a-z0-9]{1,8}", suffix):
                suffix = ".eml" if item.kind is Kind.MAIL else ".bin"
            item.native = place_in_volume("NATIVES", positions[item], item.number + suffix)
            if folder:
                (folder / item.native).parent.mkdir(parents=True, exist_ok=True)
                (folder / item.native).write_bytes(native.content)
    return missing


def _search(item: VolumeItem, native: NativeFile, withholding: Withholding) -> None:
    try:
        found = sorted(hashes_inside(*native) & withholding.hashes.keys())
    except TartuiError as error:
        item.no_native = item.no_native or f"it cannot be searched for withheld files ({error})"
        return
    if found and item.kind is Kind.MAIL:
        item.no_native = item.no_native or f"it holds {withholding.hashes[found[0]]}"
    elif found:  # whose text is part of its own
        reason = f"{withholding.hashes[found[0]]} is embedded in it"
        withholding.reasons |= dict.fromkeys(item.rows, reason)


def _originals(items: list[VolumeItem]) -> Iterator[tuple[VolumeItem, NativeFile | TartuiError]]:
    """Where a file is gone or has changed, its copies are tried."""
    attempt, errors = 0, dict[VolumeItem, TartuiError]()
    while items:
        asking = defaultdict(list)
        for item in items:
            holding = item.originals[attempt]
            asking[holding.path, holding.digest].append(item)
        attempt, items = attempt + 1, []
        for place, native in native_files(asking):
            for item in asking[place]:
                if not isinstance(native, TartuiError):
                    yield item, native
                    continue
                errors.setdefault(item, native)
                if attempt < len(item.originals):
                    items.append(item)
                else:
                    yield item, errors[item]
