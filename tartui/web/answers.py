"""What a server answered: its headers, its content, or why it refuses."""

import time
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC
from email.utils import parsedate_to_datetime

import httpx

from tartui.web.urls import WebError

_PIECE = 1 << 16


@dataclass(frozen=True)
class Answer:
    """`url` is where the redirects led. `body` is empty if it is unchanged or went to a file."""

    url: str
    headers: httpx.Headers
    charset: str | None
    unchanged: bool = False
    body: bytes = b""

    @property
    def media_type(self) -> str:
        return str(self.headers.get("content-type", "")).partition(";")[0].strip().lower()

    @property
    def validators(self) -> dict[str, str]:
        """The headers that make the next request for this page conditional."""
        names = {"etag": "If-None-Match", "last-modified": "If-Modified-Since"}
        return {ask: self.headers[given] for given, ask in names.items() if given in self.headers}


def refusal(response: httpx.Response) -> WebError:
    code = response.status_code
    cause = f"the server answered {code} {httpx.codes.get_reason_phrase(code)}"
    return WebError(response.url, cause, passing=code >= 500 or code in (408, 429))


def retry_after(value: str) -> float | None:
    """Seconds to wait, from either form that RFC 9110 allows."""
    if value.strip().isdecimal():
        return float(value)
    try:
        when = parsedate_to_datetime(value)
    except (ValueError, OverflowError):
        return None
    return when.replace(tzinfo=when.tzinfo or UTC).timestamp() - time.time()


def decompressed(response: httpx.Response) -> Iterator[bytes]:
    """In small pieces: httpx would unpack each chunk whole, however large that makes it."""
    coding = response.headers.get("content-encoding", "").strip().lower()
    if coding in ("", "identity") or response.is_stream_consumed:
        yield from response.iter_bytes()
        return
    if coding not in ("gzip", "x-gzip", "deflate"):
        raise WebError(response.url, f"sent in an encoding that was not asked for ({coding[:20]})")
    unpacker = zlib.decompressobj(zlib.MAX_WBITS | 32)
    for packed in response.iter_raw():
        while packed:
            if unpacker.eof:  # gzip may have several members
                unpacker = zlib.decompressobj(zlib.MAX_WBITS | 32)
            yield unpacker.decompress(packed, _PIECE)
            packed = unpacker.unused_data if unpacker.eof else unpacker.unconsumed_tail
    yield unpacker.flush()
    if not unpacker.eof:
        raise WebError(response.url, "its content was cut short", passing=True)
