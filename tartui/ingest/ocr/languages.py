"""Whether OCR is installed, and where Tesseract's language files are."""

import os
import re
import site
import sysconfig
from collections import ChainMap
from importlib.util import find_spec
from pathlib import Path

from tartui.model.errors import TartuiError
from tartui.model.read_options import ReadOptions

ENGLISH = "eng"
SUFFIX = ".traineddata"
INSTALL = 'pip install ".[ocr]" in tartui\'s folder'
LANGUAGE_VARIABLE = "TARTUI_OCR_LANGUAGE"
OFF_VARIABLE = "TARTUI_NO_OCR"
_NOT_INSTALLED = f"OCR needs an extra: {INSTALL}, then `tartui ocr`"
_NO_LANGUAGES = ("osd", "equ")  # Tesseract's files for orientation and equations


def is_installed() -> bool:
    return find_spec("tesserocr") is not None


def is_off(options: ReadOptions) -> bool:
    return not options.ocr or os.environ.get(OFF_VARIABLE, "0") not in ("", "0")


def why_no_ocr(options: ReadOptions) -> str:
    """Nothing if scans are to be read as they are added."""
    if not is_installed():
        return _NOT_INSTALLED
    if is_off(options):
        return "OCR is off. `tartui ocr` reads scans later"
    if missing := missing_languages(options.ocr_language):
        return f"OCR lacks its language. Run `tartui ocr --get-language {missing} PROJECT`"
    return ""


def require_extra() -> None:
    if not is_installed():
        raise TartuiError(_NOT_INSTALLED)


def require_ocr(options: ReadOptions) -> None:
    require_extra()
    language_files(options.ocr_language or "")


def own_folder() -> Path:
    from platformdirs import user_data_path

    return user_data_path("tartui", appauthor=False) / "tessdata"


def installed_languages() -> dict[str, Path]:
    """A file of the user's takes the place of one that pip installed."""
    prefixes = (site.getuserbase(), sysconfig.get_path("data"))
    folders = [Path(prefix, "share", "tessdata") for prefix in prefixes]
    if named := os.environ.get("TESSDATA_PREFIX"):
        folders.append(Path(named))
    return dict(ChainMap(*map(languages_in, [own_folder(), *reversed(folders)])))


def languages_in(folder: Path) -> dict[str, Path]:
    files = sorted(folder.glob(f"*{SUFFIX}"))
    return {file.stem.lower(): file for file in files if file.stem not in _NO_LANGUAGES}


def language_codes(typed: str) -> list[str]:
    """From such as "deu" or "deu+eng"."""
    typed = typed or os.environ.get(LANGUAGE_VARIABLE, "")
    return re.findall(r"[^\s+,;]+", typed.lower()) or [ENGLISH]


def missing_languages(typed: str | None) -> str:
    """Such as "deu+fra". None count as missing while the extra is."""
    codes, installed = language_codes(typed or ""), installed_languages()
    return "+".join(code for code in codes if code not in installed) if is_installed() else ""


def language_files(typed: str) -> dict[str, Path]:
    installed = installed_languages()
    if missing := missing_languages(typed):
        others = f", only: {', '.join(sorted(installed))}" if installed else ""
        raise TartuiError(
            f"no OCR language '{missing}' is installed{others}. Languages go by codes such as "
            f"deu. Run `tartui ocr --get-language {missing}`"
        )
    return {code: installed[code] for code in language_codes(typed)}
