"""From a source to its items, and from an item to the full article."""

from dataclasses import dataclass
from functools import partial
from threading import Semaphore
from urllib.parse import urlsplit

from tartui.features.words import term_of, terms_in, word_spans
from tartui.ingest.guard.pool import ReaderLost, ReaderProcesses, ReaderWontStart
from tartui.ingest.text.charsets import decoded
from tartui.ingest.text.feed import ORIGINAL_TEXT, Item, Listing, parse_feed
from tartui.ingest.text.webpage import markup_of, page_document
from tartui.model.document import Document
from tartui.model.errors import TartuiError
from tartui.model.text import clean, one_line
from tartui.news.section import parse_section
from tartui.parallel import JOBS
from tartui.store.feeds import Feed
from tartui.web.answers import Answer
from tartui.web.client import Web
from tartui.web.urls import WebError

_SHORTEST_ARTICLE = 100  # characters, for a link that no feed vouches for
_TELLING_TERMS = 4
_SHARED_TERMS = 0.2
_FOR_LXML = "glibc.malloc.mxfast=0:glibc.malloc.top_pad=8388608"
_MANY_LINKS = 30  # fewer pages are read before other processes have paid for their start


@dataclass
class Followed:
    """What a link led to. Without `page`, `cause` says why."""

    page: Document | None = None
    redirected: bool = False
    cause: str = ""
    passing: bool = False


def list_items(web: Web, feed: Feed) -> tuple[Listing | None, dict[str, str]]:
    """None if nothing has changed, and the headers with which to ask that next time."""
    page = web.get(feed.url, feed.validators)
    if page.unchanged:
        return None, feed.validators
    if listing := parse_feed(page.body, page.url, page.charset):
        return listing, page.validators
    section, advertised = parse_section(markup_of(page.body, page.charset), page.url)
    if section.items:
        return section, page.validators
    if advertised:
        page = web.get(advertised)
        if listing := parse_feed(page.body, page.url, page.charset):
            return listing, {}
    raise TartuiError("neither a feed nor a page with links to articles")


def needs_only_text(item: Item, from_page: bool) -> bool:
    """Whether the feed gives all else that `complete` would take from the page."""
    document = item.document
    return not from_page and all((document.title, document.date, document.authors))


class Follower:
    """Follows a fetch's links, on any thread. The pages of many are read on all cores."""

    def __init__(self, web: Web, links: int) -> None:
        self._web, self._in_processes = web, links >= _MANY_LINKS
        self._turn = Semaphore(JOBS if self._in_processes else 1)
        self._processes = ReaderProcesses(_FOR_LXML)

    def close(self) -> None:
        self._processes.end()

    def follow(self, link: str, only_text: bool) -> Followed:
        try:
            page = self._web.get(link)
            redirected = urlsplit(page.url).path != urlsplit(link).path
            return Followed(self._read(page, only_text), redirected)
        except WebError as error:
            return Followed(cause=error.cause, passing=error.passing)
        except TartuiError as error:
            by_machine = isinstance(error, ReaderLost | ReaderWontStart)
            return Followed(cause=str(error), passing=by_machine)
        except Exception as error:  # one odd page must not end the fetch
            return Followed(cause=f"the page cannot be read ({type(error).__name__})")

    def _read(self, page: Answer, only_text: bool) -> Document:
        if page.body.startswith(b"%PDF-"):
            from tartui.ingest.pdf.pool import read_pdf_bytes  # slow to load

            pages = read_pdf_bytes(page.body, "the linked PDF").documents
            return Document("", "", "\n\n".join(part.text for part in pages))
        if page.media_type == "text/plain":
            return Document("", "", clean(decoded(page.body, page.charset)))
        if page.media_type and not page.media_type.startswith(("text/", "application/x")):
            raise TartuiError(f"not a web page ({page.media_type[:40]})")
        read = partial(page_document, url=page.url, charset=page.charset, only_text=only_text)
        with self._turn:
            if self._in_processes:
                return self._processes.run("page", read, page.body, size=len(page.body))
            return read(page.body)


def tells_the_story(page: Document, item: Document) -> bool:
    promised = set(terms_in(f"{item.title} {item.text[:1000]}"))
    if len(promised) < _TELLING_TERMS:
        return True
    text, shared = page.text[:20_000], set[str]()
    for start, end in word_spans(text):  # the first sentence mostly settles it
        if (term := term_of(text[start:end].lower())) in promised:
            shared.add(term)
            if len(shared) >= _SHARED_TERMS * len(promised):
                return True
    return False


def complete(item: Item, followed: Followed, from_page: bool, strays: set[str]) -> str:
    """Give the item's document the full text. Returns "", or why it keeps the feed's summary.

    Consent pages, paywalls and front pages answer with success too. Stored as articles they would
    be grouped as one story, so `strays` collects the texts that did not fit their headline.
    """
    document, page = item.document, followed.page
    if page is None:
        return followed.cause
    if len(page.text.strip()) < (_SHORTEST_ARTICLE if from_page else 1):
        return "no article on the page"
    if not tells_the_story(page, document):
        if followed.redirected or page.text in strays:
            return "the link leads to something else, such as a paywall"
        strays.add(page.text)
        document.text = f"{document.text}\n\n{page.text}".strip()
    elif len(page.text) >= len(document.text):
        document.text = page.text
        document.details.pop(ORIGINAL_TEXT, None)
    elif page.text not in document.text:
        document.text += f"\n\n{page.text}"
    titles = (page.title, document.title) if from_page else (document.title, page.title)
    document.title = titles[0] or titles[1]
    opening, _, rest = document.text.partition("\n")
    if rest and one_line(opening).casefold() == document.title.casefold():
        document.text = rest.lstrip()
    document.date, document.authors = document.date or page.date, document.authors or page.authors
    return ""
