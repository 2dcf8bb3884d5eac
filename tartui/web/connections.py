"""Connections that reach public addresses only, directly or by a proxy, and end by a deadline."""

import re
import socket
import ssl
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from importlib.util import find_spec
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from typing import Any

import httpcore
import httpx

from tartui.web.urls import WebError, without_password

Resolver = Callable[[str], Sequence[str]]

_NAT64 = ip_network("64:ff9b::/96")
_SOCKS_PORT = 1080
_SILENCE = 20.0  # seconds without a byte
_patience: ContextVar[tuple[float, float]] = ContextVar("patience")  # a deadline, and a silence


class PrivateAddressError(Exception):
    """Its argument is the host."""


def system_resolver(host: str) -> list[str]:
    found = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
    return list(dict.fromkeys(str(entry[4][0]) for entry in found))


def is_public(text: str) -> bool:
    """An IPv6 address that wraps an IPv4 one is judged by that."""
    address = ip_address(text)
    if isinstance(address, IPv6Address):
        if address.is_site_local:
            return False
        translated = IPv4Address(address.packed[-4:]) if address in _NAT64 else None
        address = address.ipv4_mapped or address.sixtofour or translated or address
    return address.is_global and not address.is_multicast and not address.is_reserved


@contextmanager
def within(seconds: float, silence: float | None = None) -> Iterator[None]:
    """Bounds all of this thread's waiting on the network, however slowly the bytes drip."""
    token = _patience.set((time.monotonic() + seconds, silence or _SILENCE))
    try:
        yield
    finally:
        _patience.reset(token)


def _time_left() -> float:
    deadline, silence = _patience.get()
    left = deadline - time.monotonic()
    if left <= 0:
        raise httpcore.ReadTimeout
    return min(left, silence)


class _TimedStream(httpcore.NetworkStream):
    def __init__(self, stream: httpcore.NetworkStream) -> None:
        self._stream = stream

    def read(self, max_bytes: int, timeout: float | None = None) -> bytes:
        return self._stream.read(max_bytes, _time_left())

    def write(self, buffer: bytes, timeout: float | None = None) -> None:
        self._stream.write(buffer, _time_left())

    def close(self) -> None:
        self._stream.close()

    def start_tls(
        self,
        ssl_context: ssl.SSLContext,
        server_hostname: str | None = None,
        timeout: float | None = None,
    ) -> httpcore.NetworkStream:
        return _TimedStream(self._stream.start_tls(ssl_context, server_hostname, _time_left()))

    def get_extra_info(self, info: str) -> Any:
        return self._stream.get_extra_info(info)


class Guard(httpcore.NetworkBackend):
    """Connects to the very address that it checked, so a second DNS answer changes nothing."""

    def __init__(
        self,
        trusted: Iterable[httpx.URL],
        resolve: Resolver,
        network: httpcore.NetworkBackend | None = None,
    ) -> None:
        # A feed on localhost:8080 must not open that machine's other services to its links.
        self._trusted = {(url.raw_host.decode(), p) for url in trusted for p in (url.port, 80, 443)}
        self._resolve = resolve
        self._network = network or httpcore.SyncBackend()

    def addresses(self, host: str, port: int) -> Sequence[str]:
        try:
            found: Sequence[str] = [str(ip_address(host))]
        except ValueError:
            found = self._resolve(host)
        if (host, port) not in self._trusted and not all(map(is_public, found)):
            raise PrivateAddressError(host if port in (80, 443) else f"{host}:{port}")
        return found

    def connect_tcp(
        self,
        host: str,
        port: int,
        timeout: float | None = None,
        local_address: str | None = None,
        socket_options: Iterable[Any] | None = None,
    ) -> httpcore.NetworkStream:
        failure: Exception = httpcore.ConnectError("no address")
        addresses = self.addresses(host, port)
        for address in addresses:
            # A dead IPv6 route leaves time for IPv4.
            share = min(_time_left(), _SILENCE) / min(len(addresses), 3)
            try:
                return _TimedStream(self._network.connect_tcp(address, port, share))
            except (httpcore.ConnectError, httpcore.ConnectTimeout) as error:
                failure = error
        raise failure


class _Body(httpx.SyncByteStream):
    def __init__(self, response: httpcore.Response) -> None:
        self._response = response

    def __iter__(self) -> Iterator[bytes]:
        return self._response.iter_stream()

    def close(self) -> None:
        self._response.close()


class GuardedTransport(httpx.BaseTransport):
    """httpx's own transport takes no network backend."""

    def __init__(self, guard: Guard, proxy: httpx.Proxy | None = None) -> None:
        self._socks_errors: tuple[type[Exception], ...] = ()
        if proxy and proxy.url.scheme.startswith("socks"):
            from socksio import SOCKSError  # httpcore lets this optional package's errors through

            self._socks_errors = (SOCKSError,)
        self._pool = httpcore.ConnectionPool(
            httpx.create_ssl_context(),
            proxy=httpcore.Proxy(str(proxy.url), proxy.raw_auth) if proxy else None,
            max_connections=None,
            max_keepalive_connections=32,
            keepalive_expiry=5,
            network_backend=guard,
        )

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        url = request.url
        target = httpcore.URL(
            scheme=url.raw_scheme, host=url.raw_host, port=url.port, target=url.raw_path
        )
        headers, body = request.headers.raw, request.read()
        try:
            answer = self._pool.handle_request(
                httpcore.Request(request.method, target, headers=headers, content=body)
            )
        except self._socks_errors as error:
            raise httpcore.ProxyError("the proxy does not answer in SOCKS5") from error
        return httpx.Response(answer.status, headers=answer.headers, stream=_Body(answer))

    def close(self) -> None:
        self._pool.close()


def usable_proxy(address: str, wanted: httpx.URL) -> httpx.Proxy:
    """Its failures pass: they are the machine's, and say nothing about the page."""
    address = re.sub("^socks://", "socks5://", address if "://" in address else f"http://{address}")
    shown = without_password(address)
    try:
        proxy = httpx.Proxy(address)
    except (httpx.InvalidURL, ValueError) as error:
        cause = f"the proxy {shown} is no http, https or socks5 address"
        raise WebError(wanted, cause, passing=True) from error
    if not proxy.url.scheme.startswith("socks"):
        return proxy
    if not find_spec("socksio"):
        cause = f"the proxy {shown} needs a package for SOCKS: pip install socksio"
        raise WebError(wanted, cause, passing=True)
    proxy.url = proxy.url.copy_with(port=proxy.url.port or _SOCKS_PORT)
    return proxy
