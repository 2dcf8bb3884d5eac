"""Fetching the files that URLs name into a folder, from which they are added like any other."""

import hashlib
import mimetypes
import re
from collections import Counter
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress
from dataclasses import dataclass
from email.message import Message
from pathlib import Path, PurePosixPath
from urllib.parse import unquote, urlsplit

from tartui.model.errors import TartuiError, cause_of
from tartui.model.text import one_line
from tartui.web.answers import Answer
from tartui.web.client import Limits, Web, mixed_by_host
from tartui.web.urls import WebError, web_url, without_password

MAX_BYTES = 500_000_000
MAX_SECONDS = 600
DELAY = 1.0  # seconds between two requests to one host
_AT_ONCE = 8
_DRAFT = ".part"
_RESERVED = re.compile(r"(?i)(con|prn|aux|nul|com\d|lpt\d)(\.|$)")  # Windows' devices


@dataclass(frozen=True)
class Download:
    """`url` is fit to show: it has no password. There is a `path` or a `problem`."""

    url: str
    path: Path | None = None
    problem: str = ""


def download_all(
    urls: Iterable[str], folder: Path, on_progress: Callable[[int, int], None] | None = None
) -> list[Download]:
    """An outcome for each distinct URL, in order. What is in `folder` already is not fetched."""
    outcomes: dict[str, Download | None] = {}
    for url in map(str.strip, urls):
        try:
            outcomes[str(web_url(url))] = None
        except WebError as error:
            outcomes[url] = Download(one_line(without_password(url)), problem=error.cause)
    wanted = [url for url, outcome in outcomes.items() if outcome is None]
    names = Counter(_last_part(url).casefold() for url in wanted)

    def fetch(web: Web, url: str) -> Download:
        shown = without_password(url)
        home = folder / hashlib.sha256(shown.encode()).hexdigest()[:12]
        prefix = f"{urlsplit(url).hostname}_" if names[_last_part(url).casefold()] > 1 else ""
        try:
            kept = next(home.glob("[!.]*"), None)
            return Download(shown, kept or _fetched(web, url, home, prefix))
        except WebError as error:
            return Download(shown, problem=error.cause)
        except TartuiError as error:
            return Download(shown, problem=str(error))
        except OSError as error:
            return Download(shown, problem=f"cannot be saved in {folder}: {cause_of(error)}")

    threads = ThreadPoolExecutor(_AT_ONCE)
    try:
        with Web(wanted, Limits(seconds=MAX_SECONDS, size=MAX_BYTES, delay=DELAY)) as web:
            started = {threads.submit(fetch, web, url): url for url in mixed_by_host(wanted, str)}
            for done, future in enumerate(as_completed(started), 1):
                outcomes[started[future]] = future.result()
                if on_progress:
                    on_progress(done, len(started))
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
    return [outcome for outcome in outcomes.values() if outcome]


def _fetched(web: Web, url: str, home: Path, prefix: str) -> Path:
    home.mkdir(parents=True, exist_ok=True)
    draft = home / _DRAFT
    try:
        with draft.open("w+b") as file:
            answer = web.download(url, file)
            file.seek(0)
            is_pdf = b"%PDF-" in file.read(1024)
        if not is_pdf and _last_part(url).lower().endswith(".pdf"):
            raise TartuiError(f"not a PDF: the server sent {answer.media_type or 'something else'}")
        return draft.replace(home / _file_name(answer, prefix, is_pdf))
    finally:
        with suppress(OSError):
            draft.unlink()
            home.rmdir()


def _last_part(url: str) -> str:
    return PurePosixPath(unquote(urlsplit(url).path)).name


def _file_name(answer: Answer, prefix: str, is_pdf: bool) -> str:
    """The server chooses it, so only plain characters are kept."""
    header = Message()
    header["content-disposition"] = answer.headers.get("content-disposition", "")
    given = PurePosixPath(header.get_filename() or _last_part(answer.url) or "index").name
    name = PurePosixPath(re.sub(r"[^\w. -]+", "_", prefix + given).strip(". ") or "download")
    suffix = ".pdf" if is_pdf else name.suffix[:10]
    if not is_pdf and (not suffix or answer.media_type == "text/html"):
        suffix = mimetypes.guess_extension(answer.media_type) or ""
    stem = name.stem if name.suffix[1:].isalpha() else name.name
    stem = stem.encode()[:150].decode(errors="ignore")
    return f"_{stem}{suffix}" if _RESERVED.match(stem) else stem + suffix
