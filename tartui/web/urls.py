"""Which addresses may be followed, and how they and their failures are shown."""

from typing import TYPE_CHECKING

from tartui.model.errors import TartuiError
from tartui.model.text import one_line

if TYPE_CHECKING:
    import httpx


class WebError(TartuiError):
    """`passing` if a later try may well succeed."""

    def __init__(self, url: object, cause: str, passing: bool = False) -> None:
        super().__init__(one_line(f"{without_password(str(url))[:200]}: {cause}"))
        self.cause, self.passing = one_line(cause), passing


def web_url(text: str) -> "httpx.URL":
    """The address, if it is one that may be followed."""
    import httpx  # slow to load, and showing an address needs none of it

    try:
        url = httpx.URL(text.strip())
        usable = url.scheme in ("http", "https") and url.host and 0 <= (url.port or 0) < 65_536
    except (httpx.InvalidURL, ValueError) as error:
        raise WebError(text, "not a valid address") from error
    if not usable:
        raise WebError(text, "not an http or https address")
    return url.copy_with(fragment=None)


def without_password(url: str) -> str:
    scheme, slashes, rest = url.partition("//")
    host, slash, path = rest.partition("/")
    return f"{scheme}{slashes}{host.rpartition('@')[2]}{slash}{path}"
