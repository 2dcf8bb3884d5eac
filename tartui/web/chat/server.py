"""Where a model runs: its address, whether that is this machine, and the secrets that go there."""

import os
from base64 import b64encode
from ipaddress import IPv6Address, ip_address
from urllib.request import getproxies, proxy_bypass

import httpx

from tartui.model.errors import TartuiError
from tartui.model.text import one_line
from tartui.web.connections import Guard, GuardedTransport, system_resolver, usable_proxy
from tartui.web.urls import WebError, web_url

KEY_VARIABLE = "TARTUI_API_KEY"
_OWN_KEYS = {"api.openai.com": "OPENAI_API_KEY"}  # a provider's key goes to that provider alone
_COMPLETIONS = "/chat/completions"
_LOOPBACK = ["127.0.0.1", "::1"]
_SHORTEST_SECRET = 4


def _is_this_machine(host: str) -> bool:
    """By its spelling alone: any other name may lead elsewhere tomorrow."""
    try:
        address = ip_address(host)
    except ValueError:
        return host == "localhost"
    mapped = address.ipv4_mapped if isinstance(address, IPv6Address) else None
    return (mapped or address).is_loopback


def _parsed(typed: str) -> httpx.URL:
    """Its error does not repeat the address, which may hold a password."""
    typed = typed.strip()
    try:
        url = web_url(typed if "://" in typed else f"https://{typed}")
    except WebError:
        url = None
    if url is None or b"@" in url.raw_path or "@" in typed.partition("#")[2]:
        raise TartuiError(
            "the server's address is not valid. It should look like http://localhost:11434 or "
            "https://api.openai.com/v1"
        )
    if url.host in ("0.0.0.0", "::"):  # servers print these, and they mean this machine
        url = url.copy_with(host="localhost")
    return (
        url.copy_with(scheme="http") if "://" not in typed and _is_this_machine(url.host) else url
    )


class ChatServer:
    """`address` is safe to show and to store. The key is read from the environment."""

    def __init__(self, typed: str, key_variable: str | None = None) -> None:
        url = _parsed(typed)
        self._url = url.copy_with(userinfo=b"")
        self.address = str(self._url.copy_with(query=None)).rstrip("/")
        self.host = url.raw_host.decode()
        self.local, self.encrypted = _is_this_machine(url.host), url.scheme == "https"
        self.key_variable = _variable_for(url, key_variable)
        key = os.environ.get(self.key_variable, "").strip()
        if not (key.isascii() and key.isprintable()):
            raise TartuiError(f"{self.key_variable} holds characters that no key has")
        login = b64encode(f"{url.username}:{url.password}".encode()).decode()
        self.authorization = f"Basic {login}" if url.userinfo else key and f"Bearer {key}"
        self.sends_key = bool(key) and not url.userinfo
        self._secrets = [key, url.password or url.username, login, *url.params.values()]
        self.proxy = None if self.local else _proxy_for(self._url)

    def __repr__(self) -> str:
        return f"ChatServer({self.address!r})"

    def endpoints(self) -> list[httpx.URL]:
        """Where completions may be, the likeliest first: people give it with and without /v1."""
        path = self._url.path.rstrip("/")
        if path.endswith(_COMPLETIONS):
            bases = [path.removesuffix(_COMPLETIONS)]
        elif path.endswith("/v1") or not path:
            bases = [path.removesuffix("/v1") + "/v1", path.removesuffix("/v1")]
        else:
            bases = [path, f"{path}/v1"]
        return [self._url.copy_with(path=base + _COMPLETIONS) for base in bases]

    def transport(self) -> httpx.BaseTransport:
        if self.local:
            return GuardedTransport(Guard([self._url], lambda _: _LOOPBACK))
        reached = self.proxy.url if self.proxy else self._url
        return GuardedTransport(Guard([reached], system_resolver), self.proxy)

    def safe(self, words: str) -> str:
        """What the server said, on one line, without any secret that it repeats."""
        for secret in self._secrets:
            if len(secret) >= _SHORTEST_SECRET:
                words = words.replace(secret, "***")
        return one_line(words)


def _variable_for(url: httpx.URL, named: str | None) -> str:
    if named is not None:
        if not os.environ.get(named, "").strip():  # it may be the key itself, so it is not shown
            raise TartuiError("no environment variable of that name holds a key")
        return named
    own = _OWN_KEYS.get(url.host) if url.scheme == "https" else None
    return own if own and os.environ.get(own) else KEY_VARIABLE


def _proxy_for(url: httpx.URL) -> httpx.Proxy | None:
    proxies = getproxies()
    address = proxies.get(url.scheme) or proxies.get("all")
    if not address or proxy_bypass(url.netloc.decode()):
        return None
    return usable_proxy(address, url.copy_with(query=None))
