"""The one HTTP client: polite to hosts, and safe to point at links that strangers wrote."""

import io
import socket
import threading
import time
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from importlib.metadata import version
from itertools import chain, zip_longest
from typing import IO, Self, TypeVar
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

import httpcore
import httpx
from protego import Protego

from tartui.web.answers import Answer, decompressed, refusal, retry_after
from tartui.web.connections import (
    Guard,
    GuardedTransport,
    PrivateAddressError,
    Resolver,
    system_resolver,
    usable_proxy,
    within,
)
from tartui.web.urls import WebError, web_url, without_password

_T = TypeVar("_T")

AGENT = "tartui"
_ROBOTS_SIZE = 512 * 1024  # RFC 9309 asks that at least 500 KiB be parsed
_RETRIES = 2
_FAILURES = 3  # in a row, after which a host is left alone
_LONGEST_PAUSE = 7 * 86_400
NETWORK_ERRORS = (
    httpx.HTTPError, httpcore.NetworkError, httpcore.ProtocolError, httpcore.ProxyError,
)  # fmt: skip


@dataclass(frozen=True)
class Limits:
    seconds: float = 30.0  # for one request, from connecting to the last byte
    size: int = 20_000_000  # bytes, after decompression
    redirects: int = 10
    delay: float = 1.0  # seconds between two requests to a host
    patience: float = 30.0  # the longest Retry-After that is sat out


@dataclass
class _Host:
    waiting: threading.Lock = field(default_factory=threading.Lock)
    asking_robots: threading.Lock = field(default_factory=threading.Lock)
    robots: dict[str, Protego | WebError] = field(default_factory=dict)  # by scheme
    last_request: float = float("-inf")
    crawl_delay: float = 0.0
    failures: int = 0
    checked: bool = False


def mixed_by_host(items: Iterable[_T], url_of: Callable[[_T], str]) -> list[_T]:
    """So that the wait for one host is spent on the others."""
    by_host = defaultdict(list)
    for item in items:
        by_host[urlsplit(url_of(item)).netloc].append(item)
    return [item for item in chain.from_iterable(zip_longest(*by_host.values())) if item]


class Web:
    """Any thread may use it. Only the hosts of the `trusted` URLs may have private addresses.

    `pauses` holds, by host, the Unix time before which it asked not to be called. Tests replace
    `resolve`, and either `transport` or the `network` under the real one.
    """

    def __init__(
        self,
        trusted: Iterable[str] = (),
        limits: Limits | None = None,
        pauses: Mapping[str, float] | None = None,
        *,
        resolve: Resolver = system_resolver,
        transport: httpx.BaseTransport | None = None,
        network: httpcore.NetworkBackend | None = None,
    ) -> None:
        self.limits = limits or Limits()
        self.pauses = dict(pauses or {})
        self._hosts: dict[bytes, _Host] = {}
        self._closed = threading.Event()
        self._guard = Guard(map(web_url, trusted), resolve, network)
        self._direct = plain_client(transport or GuardedTransport(self._guard))
        self._resolve = resolve
        self._proxies = {} if transport or network else getproxies()
        self._proxied: dict[str, httpx.Client] = {}  # by the proxy's address, once it is needed
        self._choosing_proxy = threading.Lock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._closed.set()
        for client in (self._direct, *self._proxied.values()):
            client.close()

    def get(self, url: str, validators: Mapping[str, str] | None = None) -> Answer:
        """Raises WebError unless the page arrives whole or, given `validators`, is unchanged."""
        body = io.BytesIO()
        return replace(self.download(url, body, validators), body=body.getvalue())

    def download(
        self, url: str, file: IO[bytes], validators: Mapping[str, str] | None = None
    ) -> Answer:
        """Like `get`, into a file."""
        with self._opened(web_url(url), validators or {}, obey=True) as response:
            answer = Answer(without_password(str(response.url)), response.headers, None)
            if response.status_code == 304 and validators:
                return replace(answer, unchanged=True)
            if not response.is_success:
                raise refusal(response)
            length = response.headers.get("content-length", "")
            total, done = int(length) if length.isdecimal() and len(length) < 20 else 0, 0
            for piece in decompressed(response):
                done += len(piece)
                if max(done, total) > self.limits.size:
                    raise WebError(url, f"larger than {self.limits.size / 1e6:g} MB")
                file.write(piece)
            return replace(answer, charset=response.charset_encoding)

    @contextmanager
    def _opened(
        self, first: httpx.URL, headers: Mapping[str, str], obey: bool
    ) -> Iterator[httpx.Response]:
        """The last response after redirects and retries; every step is checked anew."""
        url, redirects, retries = first, 0, 0
        while True:
            host = self._hosts.setdefault(url.netloc, _Host())
            with self._explained(url, host):
                client = self._client_for(url, host)
                if obey and not self._robots(url, host).can_fetch(str(url), AGENT):
                    raise WebError(url, "the site's robots.txt forbids it")
                self._await_turn(url, host)
                sent = httpx.Headers(headers, encoding="utf-8")
                with within(self.limits.seconds), client.stream("GET", url, headers=sent) as reply:
                    if reply.has_redirect_location:
                        if (redirects := redirects + 1) > self.limits.redirects:
                            raise WebError(first, f"over {self.limits.redirects} redirects")
                        url = web_url(str(url.join(reply.headers["location"])))
                    elif self._pause_if_asked(reply) and retries < _RETRIES:
                        retries += 1
                    else:
                        yield reply
                        host.failures = 0
                        return

    @contextmanager
    def _explained(self, url: httpx.URL, host: _Host) -> Iterator[None]:
        try:
            yield
        except PrivateAddressError as error:
            cause = f"refused: {error} is a private address, and not a host that you added"
            raise WebError(url, cause) from error
        except (httpx.InvalidURL, UnicodeError) as error:
            raise WebError(url, "leads to an invalid address") from error
        except zlib.error as error:
            raise WebError(url, "its compressed content is damaged") from error
        except socket.gaierror as error:
            raise WebError(url, "no such host, or no network", passing=True) from error
        except (httpcore.TimeoutException, httpx.TimeoutException) as error:
            host.failures += 1
            raise WebError(url, "took too long to answer", passing=True) from error
        except NETWORK_ERRORS as error:
            raise WebError(url, f"the connection failed: {error}"[:200], passing=True) from error

    def _client_for(self, url: httpx.URL, host: _Host) -> httpx.Client:
        """Checks the address beforehand too, which is all that can be done behind a proxy."""
        proxied = self._proxy_for(url)
        if proxied or not host.checked:
            # Some networks leave it to the proxy to look up outside names.
            with suppress(socket.gaierror) if proxied else nullcontext():
                port = url.port or (443 if url.scheme == "https" else 80)
                self._guard.addresses(url.raw_host.decode(), port)
            host.checked = True
        return proxied or self._direct

    def _proxy_for(self, url: httpx.URL) -> httpx.Client | None:
        address = self._proxies.get(url.scheme) or self._proxies.get("all")
        if not address or proxy_bypass(url.netloc.decode()):
            return None
        with self._choosing_proxy:
            if address not in self._proxied:
                proxy = usable_proxy(address, url)
                guard = Guard([proxy.url], self._resolve)
                self._proxied[address] = plain_client(GuardedTransport(guard, proxy))
            return self._proxied[address]

    def _robots(self, url: httpx.URL, host: _Host) -> Protego:
        with host.asking_robots:
            if url.scheme not in host.robots:
                try:
                    rules = host.robots[url.scheme] = self._read_robots(url)
                    host.crawl_delay = min(rules.crawl_delay(AGENT) or 0, self.limits.patience)
                except WebError as error:
                    host.robots[url.scheme] = error
        known = host.robots[url.scheme]
        if isinstance(known, WebError):
            raise WebError(url, f"{known.cause} (on asking for robots.txt)", known.passing)
        return known

    def _read_robots(self, url: httpx.URL) -> Protego:
        """By RFC 9309, a missing file allows everything and an unreachable one nothing."""
        text = bytearray()
        with self._opened(url.copy_with(raw_path=b"/robots.txt"), {}, obey=False) as response:
            if response.is_server_error or response.status_code == 429:
                raise refusal(response)
            for piece in decompressed(response) if response.is_success else ():
                text += piece
                if len(text) > _ROBOTS_SIZE:
                    del text[text.rfind(b"\n") + 1 :]
                    break
        return Protego.parse(text.decode("utf-8-sig", "replace"))

    def _await_turn(self, url: httpx.URL, host: _Host) -> None:
        with host.waiting:
            if host.failures >= _FAILURES:
                raise WebError(url, f"skipped: the host timed out {_FAILURES} times", passing=True)
            until = self.pauses.get(url.netloc.decode(), 0)
            if until - time.time() > self.limits.patience:
                when = datetime.fromtimestamp(until).strftime("%Y-%m-%d %H:%M")
                raise WebError(url, f"the site asks not to be called before {when}", passing=True)
            spaced = host.last_request + max(self.limits.delay, host.crawl_delay)
            if self._closed.wait(max(until - time.time(), spaced - time.monotonic(), 0)):
                raise WebError(url, "cancelled", passing=True)
            host.last_request = time.monotonic()

    def _pause_if_asked(self, response: httpx.Response) -> bool:
        if response.status_code not in (429, 503):
            return False
        wait = retry_after(response.headers.get("retry-after", ""))
        if wait is None and response.status_code == 503:
            return False
        wait = 2 * self.limits.patience + 1 if wait is None else min(wait, _LONGEST_PAUSE)
        self.pauses[response.url.netloc.decode()] = time.time() + wait
        return True


def plain_client(transport: httpx.BaseTransport) -> httpx.Client:
    headers = {"User-Agent": f"{AGENT}/{version('tartui')}", "Accept-Encoding": "gzip"}
    return httpx.Client(transport=transport, headers=headers, trust_env=False)
