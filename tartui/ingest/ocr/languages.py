"""Whether OCR is installed, and where Tesseract's language files are."""

import os
import re
import site
import sysconfig
from importlib.util import find_spec
from pathlib import Path

from tartui.model.errors import TartuiError
from tartui.model.read_options import ReadOptions

ENGLISH = "eng"
INSTALL = 'pip install ".[ocr]" in tartui\'s folder'
LANGUAGE_VARIABLE = "TARTUI_OCR_LANGUAGE"
OFF_VARIABLE = "TARTUI_NO_OCR"
_NOT_INSTALLED = f"OCR needs an extra: {INSTALL}, then `tartui ocr`"
_SUFFIX = ".traineddata"
_NO_LANGUAGES = ("osd", "equ")  # Tesseract's files for orientation and equations


def is_installed() -> bool:
    return find_spec("tesserocr") is not None


def why_no_ocr(options: ReadOptions) -> str:
    """Nothing if scans are to be read as they are added."""
    if not is_installed():
        return _NOT_INSTALLED
    if not options.ocr or os.environ.get(OFF_VARIABLE, "0") not in ("", "0"):
        return "OCR is off. `tartui ocr` reads scans later"
    return ""


def require_ocr(options: ReadOptions) -> None:
    if not is_installed():
        raise TartuiError(_NOT_INSTALLED)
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
    files = (file for folder in (*folders, own_folder()) for file in folder.glob(f"*{_SUFFIX}"))
    return {file.stem.lower(): file for file in files if file.stem not in _NO_LANGUAGES}


def language_codes(typed: str) -> list[str]:
    """From such as "deu" or "deu+eng"."""
    typed = typed or os.environ.get(LANGUAGE_VARIABLE, "")
    return re.findall(r"[^\s+,;]+", typed.lower()) or [ENGLISH]


def language_files(typed: str) -> dict[str, Path]:
    codes, installed = language_codes(typed), installed_languages()
    for code in codes:
        if code not in installed:
            raise TartuiError(
                f"no OCR language '{code}' is installed, only: "
                f"{', '.join(sorted(installed)) or 'none'}. Languages go by codes such as deu. "
                f"Put its {_SUFFIX} file from github.com/tesseract-ocr/tessdata_fast into "
                f"{own_folder()}"
            )
    return {code: installed[code] for code in codes}
