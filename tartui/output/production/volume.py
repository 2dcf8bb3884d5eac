"""Writing one volume, whole or not at all."""

import secrets
import shutil
import zlib
from collections.abc import Collection, Iterator, Mapping, Set
from contextlib import contextmanager, nullcontext
from dataclasses import asdict, dataclass, fields
from itertools import chain, count
from os import fsencode
from pathlib import Path

from tartui.ingest.archive import safe_name
from tartui.model.errors import TartuiError, cause_of, check_new_name
from tartui.model.text import counted, first_few
from tartui.model.watching import OnStep
from tartui.output.destination import write_table
from tartui.output.export import check_export
from tartui.output.production.account import LogLine, Production, Treatment
from tartui.output.production.items import Family, Kinship, VolumeItem
from tartui.output.production.load_file import write_load_file
from tartui.output.production.natives import hold_back_containers, write_natives
from tartui.output.production.numbering import Bates, earlier_volumes
from tartui.output.production.withholding import Withholding
from tartui.store.custody.places import SEPARATOR
from tartui.store.events import Action, record
from tartui.store.project import Project


@dataclass(frozen=True)
class VolumeOptions:
    """As the options of `tartui produce` of the same names."""

    prefix: str | None = None
    start: int | None = None
    log: Path | None = None
    only_new: bool = False
    reuse_numbers: bool = False
    allow_missing: bool = False
    dry_run: bool = False


class Volume:
    """It refuses a bad destination at once."""

    def __init__(self, project: Project, folder: Path, options: VolumeOptions) -> None:
        self._project, self._options, self._target = project, options, folder.resolve()
        check_new_name(folder)
        if not self._target.parent.is_dir():
            raise TartuiError(f"{folder}: no such folder to make it in")
        if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
            raise TartuiError(f"{folder}: it exists already. Name a new folder for each volume")
        log = options.log or self._free_log_name()
        if log.resolve().is_relative_to(self._target):
            raise TartuiError(f"{log}: the log must stay outside the folder that is handed over")
        check_export(project, log)
        self._earlier = earlier_volumes(project.database)
        self._bates = Bates.after(self._earlier, options.prefix, options.start)
        self._account = Production(folder, log, options.dry_run)

    def _free_log_name(self) -> Path:
        endings = chain([""], (f"-{number}" for number in count(2)))
        names = (f"{self._target.name}-withheld{ending}.csv" for ending in endings)
        return next(path for path in map(self._target.with_name, names) if not path.exists())

    def write(
        self, chosen: Collection[int], marked: Mapping[int, str], cleared: Set[int], on_step: OnStep
    ) -> Production:
        """The `chosen` rows with their families, without those that are `marked` for a reason."""
        options, account, kinship = self._options, self._account, Kinship(self._project)
        on_step("Choosing", 0, 1)
        withholding, families = Withholding(kinship, marked, cleared), kinship.families(chosen)
        withholding.examine(families)
        before = {n: v.details["volume"] for v in self._earlier for n in v.details["numbers"]}
        self._tell_of_released(before, withholding)
        if options.only_new:
            families = [
                family
                for family in families
                if any(i.id not in before and not withholding.covers(i.rows) for i in family)
            ]
        everything = [item for family in families for item in family]
        hold_back_containers(everything, withholding)
        going = list(filter(None, (_numbered_members(f, withholding) for f in families)))
        items = self._number(going, everything)
        with nullcontext() if options.dry_run else _draft_of(self._target) as draft:
            missing = write_natives(draft, items, withholding, on_step)
            if missing and not (options.allow_missing or options.dry_run):
                raise TartuiError(
                    f"nothing was produced, as {counted(len(missing), 'original')} cannot be had: "
                    f"{first_few(list(missing.values()), 5)}. Put them back, add them from their "
                    "new place, or produce their text alone with --allow-missing"
                )
            account.numbers = {i.id: i.number for i in items if not withholding.covers(i.rows)}
            account.natives = sum(bool(item.native) for item in items)
            account.repeated = len(account.numbers.keys() & before.keys())
            account.log = [line for i in everything for line in self._log(i, withholding, missing)]
            if draft:
                path = draft / f"{safe_name(self._target.name)}.dat"
                write_load_file(path, self._project, going, withholding.reasons, on_step)
                self._hand_over(draft, len(items))
        return account

    def _tell_of_released(self, before: Mapping[str, str], withholding: Withholding) -> None:
        rows = {name: self._project.row_of(name) for name in before} if withholding.reasons else {}
        if out := [f"{n} in {before[n]}" for n, row in rows.items() if row in withholding.reasons]:
            self._account.remarks.append(f"Withheld now, but produced before: {first_few(out, 5)}")

    def _number(self, going: list[Family], everything: list[VolumeItem]) -> list[VolumeItem]:
        if not (items := [item for family in going for item in family]):
            why = "all that was chosen is withheld" if everything else "no new document was chosen"
            raise TartuiError(f"nothing to produce: {why}")
        for position, item in enumerate(items):
            item.number = self._bates.number(position)
        if not self._options.reuse_numbers:
            self._bates.require_free(self._earlier, len(items))
        self._account.first, self._account.last = items[0].number, items[-1].number
        return items

    def _log(
        self, item: VolumeItem, withholding: Withholding, missing: Collection[VolumeItem]
    ) -> Iterator[LogLine]:
        reasons, warnings = withholding.reasons, withholding.warnings
        notes = [(row, Treatment.WITHHELD, reasons[row]) for row in item.rows if row in reasons]
        if not withholding.covers(item.rows):
            if item.no_native:
                treatment = Treatment.MISSING if item in missing else Treatment.NO_NATIVE
                notes.append((item.rows[0], treatment, item.no_native))
            notes += ((r, Treatment.WARNING, warnings[r]) for r in item.rows if r in warnings)
        for row, treatment, reason in notes:
            d = self._project.document(row)
            name = item.id if treatment in (Treatment.MISSING, Treatment.NO_NATIVE) else d.id
            recipients = ", ".join(d.fields[n] for n in ("To", "Cc", "Bcc") if n in d.fields)
            about = d.date, d.authors, recipients, d.title, SEPARATOR.join(item.custodians)
            yield LogLine(name, item.number, treatment, reason, *about)

    def _hand_over(self, draft: Path, size: int) -> None:
        """The numbers are on record before the folder appears, so none is ever given twice."""
        account, bates, database = self._account, self._bates, self._project.database
        withheld = len(account.treated(Treatment.WITHHELD))
        summary = (
            f"Produced {counted(len(account.numbers), 'document')} in {self._target.name}, as "
            f"{account.first} to {account.last}, and withheld {withheld:,}."
        )
        write_table(account.log_file, [f.name for f in fields(LogLine)], map(asdict, account.log))
        with database.writing():
            if not self._options.reuse_numbers:  # another process may have been first
                bates.require_free(earlier_volumes(database), size)
            record(
                database, Action.PRODUCED, summary, volume=self._target.name, prefix=bates.prefix,
                first=bates.first, last=bates.first + size - 1, numbers=account.numbers,
            )  # fmt: skip
        try:
            if self._target.exists():
                self._target.rmdir()
            draft.rename(self._target)
        except OSError as error:
            raise TartuiError(
                f"{self._target}: cannot be written: {cause_of(error)}. Its numbers are on record, "
                f"so produce it again with --start {bates.first} --reuse-numbers, and without "
                "--only-new"
            ) from error


def _numbered_members(family: Family, withholding: Withholding) -> Family:
    """What is produced, with a placeholder for each withheld attachment or parent of that."""
    going = {item for item in family if not withholding.covers(item.rows)}
    around = {ancestor for item in going for ancestor in item.ancestors}
    return [item for item in family if item in going or item in around or item.parent in going]


@contextmanager
def _draft_of(target: Path) -> Iterator[Path]:
    """A hidden folder beside it. Whatever a killed run left goes first."""
    prefix = f".tartui-volume-{zlib.crc32(fsencode(target.name)):08x}-"
    draft = target.with_name(prefix + secrets.token_hex(4))
    try:
        for abandoned in target.parent.glob(f"{prefix}*"):
            shutil.rmtree(abandoned, ignore_errors=True)
        draft.mkdir()
        yield draft
    except OSError as error:
        raise TartuiError(f"{target}: cannot be written: {cause_of(error)}") from error
    finally:
        shutil.rmtree(draft, ignore_errors=True)
