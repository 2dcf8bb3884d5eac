"""The proxy that the machine's settings name, as one that can be connected to."""

import re
from importlib.util import find_spec

import httpx

from tartui.web.urls import WebError, without_password

_SOCKS_PORT = 1080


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
