from urllib.request import getproxies

import pytest
from servers import confine, serving

from tartui.web.client import Limits, Web
from tartui.web.urls import WebError


@pytest.fixture
def sites(monkeypatch):
    with serving() as site, serving() as proxy:
        confine(monkeypatch, site, proxy)
        monkeypatch.setattr("tartui.web.client.getproxies", getproxies)
        monkeypatch.setattr("tartui.web.connections.find_spec", lambda _: None)
        monkeypatch.setenv("no_proxy", "elsewhere.example")
        site.pages["/a"], proxy.pages[f"{site.url}/a"] = "direct", "by proxy"
        yield site, proxy


def fetched(site):
    with Web([site.url], Limits(delay=0)) as web:
        return web.get(f"{site.url}/a").body.decode()


@pytest.mark.parametrize("scheme", ["socks5", "socks4", "nonsense"])
def test_a_proxy_that_is_not_needed_does_no_harm(sites, monkeypatch, scheme):
    site, proxy = sites
    address = f"{scheme}://127.0.0.1:{proxy.server_port}"
    monkeypatch.setenv("https_proxy", address)
    assert fetched(site) == "direct"
    monkeypatch.setenv("all_proxy", address)
    monkeypatch.setenv("http_proxy", proxy.url)
    assert fetched(site) == "by proxy"
    monkeypatch.delenv("http_proxy")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    assert fetched(site) == "direct"


@pytest.mark.parametrize(
    ("scheme", "cause"),
    [("socks5h", "pip install socksio"), ("socks4", "or socks5 address")],
)
def test_a_proxy_that_cannot_be_used_is_named_and_not_bypassed(sites, monkeypatch, scheme, cause):
    site, proxy = sites
    monkeypatch.setenv("all_proxy", f"{scheme}://ann:secret@127.0.0.1:{proxy.server_port}")
    with pytest.raises(WebError, match=cause) as raised:
        fetched(site)
    assert "secret" not in str(raised.value)
    assert site.log == []
