"""Getting Tesseract's languages, when a user asks: from its makers, or from a file or folder."""

import re
import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path

from tartui.ingest.ocr.languages import (
    SUFFIX,
    language_codes,
    languages_in,
    missing_languages,
    own_folder,
    require_extra,
)
from tartui.ingest.ocr.pool import tesseract_loads
from tartui.model.errors import TartuiError, cause_of
from tartui.model.watching import OnStep, unwatched
from tartui.output.destination import replacing

__all__ = ["AskToFetch", "fetch_if_agreed", "get_languages", "missing_languages", "offer_of"]

# github.com's own robots.txt keeps programs from its links to raw files.
REPOSITORY = "https://raw.githubusercontent.com/tesseract-ocr/tessdata_fast/4.1.0"
MAX_BYTES = 200_000_000
_SECONDS = 600
_CODE = re.compile(r"[a-z]{3}(_[a-z]+){0,2}")
_CODES = "Languages go by Tesseract's codes, such as eng, deu, fra or chi_sim"

AskToFetch = Callable[[str], bool]  # is given the question


def get_languages(named: str, on_step: OnStep = unwatched) -> dict[str, Path]:
    """`named` is codes such as "deu+eng", a file or a folder. Returns where each language is."""
    require_extra()
    if files := _files_at(named):
        writers = {code: partial(_copy, file) for code, file in files.items()}
    else:
        writers = {code: partial(_download, code) for code in _codes(named)}
    kept = {}
    for done, (code, write) in enumerate(writers.items()):
        on_step("Getting languages", done, len(writers))
        kept[code] = _keep(code, write)
    return kept


def offer_of(missing: str) -> str:
    return f"OCR needs its data for '{missing}', a few MB from Tesseract's repository on GitHub."


def fetch_if_agreed(typed: str | None, ask: AskToFetch | None, on_step: OnStep) -> None:
    if ask and (missing := missing_languages(typed)) and ask(f"{offer_of(missing)} Download it?"):
        get_languages(missing, on_step)


def _files_at(named: str) -> dict[str, Path]:
    try:
        path = Path(named).expanduser()
        if named.strip() and path.is_dir():
            return languages_in(path)
        if path.is_file() and path.suffix.lower() == SUFFIX:
            # A browser calls a second download "deu (1).traineddata".
            return {re.split(r"[\s+,;(]", path.stem.strip().lower())[0]: path}
    except (OSError, RuntimeError) as error:
        raise TartuiError(f"{named}: cannot be read") from error
    return {}


def _codes(named: str) -> list[str]:
    codes = language_codes(named)
    if not (re.search(r"\w", named) and all(map(_CODE.fullmatch, codes))):
        raise TartuiError(
            f"'{named}' is no language, no {SUFFIX} file and no folder with one. {_CODES}"
        )
    return codes


def _keep(code: str, write: Callable[[Path], str]) -> Path:
    """`write` fills a draft, and says from where."""
    kept = own_folder() / f"{code}{SUFFIX}"
    try:
        kept.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise TartuiError(f"{kept.parent}: cannot be made: {cause_of(error)}") from error
    with replacing(kept) as draft:
        origin = write(draft)
        if not tesseract_loads(code, draft):
            raise TartuiError(f"{origin}: damaged, or not a language file of Tesseract 4 or 5")
    return kept


def _copy(file: Path, draft: Path) -> str:
    try:
        source = file.open("rb")
    except OSError as error:
        raise TartuiError(f"{file}: {cause_of(error)}") from error
    with source, draft.open("wb") as copy:
        if file.stat().st_size > MAX_BYTES:
            raise TartuiError(f"{file}: larger than {MAX_BYTES / 1e6:g} MB")
        shutil.copyfileobj(source, copy)
    return str(file)


def _download(code: str, draft: Path) -> str:
    from tartui.web.client import Limits, Web
    from tartui.web.urls import WebError

    url = f"{REPOSITORY}/{code}{SUFFIX}"
    try:
        with Web([url], Limits(_SECONDS, MAX_BYTES, delay=0)) as web, draft.open("wb") as file:
            web.download(url, file)
    except WebError as error:
        by_hand = "Or get that file in another way, and give it to `tartui ocr --get-language`"
        raise TartuiError(f"{error}. {_CODES if '404' in error.cause else by_hand}") from error
    return url
