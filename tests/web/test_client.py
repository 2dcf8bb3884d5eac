import gzip
import itertools
import time
from email.utils import formatdate

import httpcore
import httpx
import pytest
from servers import confine, serving

from tartui.web.client import Limits, Web
from tartui.web.connections import is_public
from tartui.web.urls import WebError

PUBLIC = "93.184.216.34"  # only ever handed to mocks


@pytest.fixture
def sites(monkeypatch):
    with serving() as one, serving() as other:
        confine(monkeypatch, one, other)
        yield one, other


@pytest.fixture
def site(sites):
    return sites[0]


def web_for(site, pauses=None, **limits):
    return Web([site.url], Limits(**{"delay": 0} | limits), pauses)


def mocked(answer, addresses=None):
    """A client with no sockets under it, and the list of what it asked for."""
    asked = []

    def handle(request):
        asked.append(str(request.url))
        return httpx.Response(404) if request.url.path == "/robots.txt" else answer(request)

    def resolve(host):
        return (addresses or {}).get(host, [PUBLIC])

    return Web([], Limits(delay=0), resolve=resolve, transport=httpx.MockTransport(handle)), asked


def test_which_addresses_are_public():
    private = """127.0.0.1 10.1.2.3 172.16.0.1 192.168.1.1 169.254.7.7 100.64.0.1 0.0.0.0 224.0.0.1
        :: ::1 fe80::1 fc00::1 fec0::1 ::ffff:10.0.0.1 ::10.0.0.1 64:ff9b::a00:1 2002:a00:1::"""
    assert [address for address in private.split() if is_public(address)] == []
    assert all(map(is_public, [PUBLIC, f"::ffff:{PUBLIC}", f"64:ff9b::{PUBLIC}", "2606:2800::1"]))


@pytest.mark.parametrize(
    ("target", "cause"),
    [
        ("http://10.0.0.7/", "private"),
        ("http://[::1]/", "private"),
        ("http://inside.example/", "private"),
        ("http://mixed.example/", "private"),
        ("file:///notes.txt", "not an http"),
        ("ftp://news.example/a", "not an http"),
        ("http://news.example:99999/", "not an http"),
    ],
)
def test_links_and_redirects_are_refused_alike(target, cause):
    addresses = {"inside.example": ["192.168.0.2"], "mixed.example": [PUBLIC, "10.0.0.7"]}
    web, asked = mocked(lambda _: httpx.Response(302, headers={"location": target}), addresses)
    for url in (target, "http://news.example/a"):
        with pytest.raises(WebError, match=cause):
            web.get(url)
    assert asked == ["http://news.example/robots.txt", "http://news.example/a"]


def test_the_address_is_checked_again_on_connecting():
    reached = []

    class Network(httpcore.NetworkBackend):
        def connect_tcp(self, host, *_):
            reached.append(host)
            return httpcore.MockStream([b"HTTP/1.1 404 No\r\nConnection: close\r\n\r\n"])

    answers = itertools.chain([[PUBLIC]] * 2, itertools.repeat(["10.0.0.7"]))
    web = Web([], Limits(delay=0), resolve=lambda _: next(answers), network=Network())
    with pytest.raises(WebError, match="private"):
        web.get("http://news.example/a")
    assert reached == [PUBLIC]


def test_trust_covers_the_added_host_and_port_only(sites):
    site, other = sites
    site.pages["/a"] = other.pages["/a"] = "text"
    with web_for(site) as web:
        assert web.get(f"{site.url}/a").body == b"text"
        for url in (other.url, site.url.replace("127.0.0.1", "localhost")):
            with pytest.raises(WebError, match="private"):
                web.get(f"{url}/a")
    assert (site.paths, other.paths) == (["/robots.txt", "/a"], [])


def test_a_proxy_is_used_but_opens_no_private_address(sites, monkeypatch):
    proxy, other = sites
    proxy.pages["http://news.example/a"] = "by proxy"
    monkeypatch.setattr("tartui.web.client.getproxies", lambda: {"http": proxy.url})
    monkeypatch.setattr("tartui.web.client.proxy_bypass", lambda _: False)
    with Web([], Limits(delay=0)) as web:
        assert web.get("http://news.example/a").body == b"by proxy"
        with pytest.raises(WebError, match="private"):
            web.get(other.url)
    assert len(proxy.log) == 2


def test_robots_longest_match_wildcards_and_redirect_targets(site):
    site.pages = dict.fromkeys(["/x/open", "/x/shut", "/a.pdf", "/b"], "text") | {
        "/robots.txt": "User-agent: *\nDisallow: /\n\nUser-agent: TarTui\n"
        "Disallow: /x\nAllow: /x/open\nDisallow: /*.pdf$\n",
        "/hop": (301, {"Location": "/x/shut"}, ""),
    }
    with web_for(site) as web:
        for path in ("/x/shut", "/a.pdf", "/hop"):
            with pytest.raises(WebError, match="forbids"):
                web.get(site.url + path)
        web.get(f"{site.url}/x/open"), web.get(f"{site.url}/b")
    assert site.paths == ["/robots.txt", "/hop", "/x/open", "/b"]


def test_an_unreachable_robots_file_forbids_everything(site):
    site.pages = {"/robots.txt": (500, {}, ""), "/a": "text"}
    with web_for(site) as web, pytest.raises(WebError, match=r"500.*robots") as caught:
        web.get(f"{site.url}/a")
    assert caught.value.passing
    assert site.paths == ["/robots.txt"]


def test_caps_on_size_time_and_redirects(site):
    def drip():
        while True:
            time.sleep(0.02)
            yield b"x"

    packed = {"Content-Encoding": "gzip"}
    site.pages = {
        "/fine": (200, packed, gzip.compress(b"a" * 200_000) + gzip.compress(b"b")),
        "/bomb": (200, packed, gzip.compress(bytes(5_000_000))),
        "/cut": (200, packed, gzip.compress(b"abc" * 100)[:-9]),
        "/endless": itertools.repeat(bytes(50_000)),
        "/slow": drip(),
        "/loop": (302, {"Location": "/loop"}, ""),
    }
    causes = {"bomb": "larger", "cut": "short", "endless": "larger", "loop": "10 redirects"}
    with web_for(site, size=1_000_000) as web:
        assert web.get(f"{site.url}/fine").body == b"a" * 200_000 + b"b"
        for path, cause in causes.items():
            with pytest.raises(WebError, match=cause):
                web.get(f"{site.url}/{path}")
    with web_for(site, seconds=0.3) as web, pytest.raises(WebError, match="too long"):
        web.get(f"{site.url}/slow")


def test_conditional_requests(site):
    site.pages["/a"] = lambda request: (
        (304, {}, "") if request.headers["If-None-Match"] == '"1"' else (200, {"ETag": '"1"'}, "x")
    )
    with web_for(site) as web:
        first = web.get(f"{site.url}/a")
        assert not first.unchanged
        assert web.get(f"{site.url}/a", first.validators).unchanged


def test_requests_are_spaced_and_a_short_retry_after_is_sat_out(site):
    answers = iter([(429, {"Retry-After": "1"}, ""), "text"])
    site.pages["/a"] = lambda _: next(answers)
    started = time.monotonic()
    with web_for(site, delay=0.2) as web:
        assert web.get(f"{site.url}/a").body == b"text"
    _, refused, served = (moment for _, moment in site.log)
    assert refused - started >= 0.2
    assert served - refused >= 0.99


def test_a_long_retry_after_closes_the_host_for_later_runs_too(site):
    site.pages["/a"] = (503, {"Retry-After": formatdate(time.time() + 3600, usegmt=True)}, "")
    pauses = None
    for _ in range(2):
        with web_for(site, pauses) as web, pytest.raises(WebError, match="not to be called"):
            web.get(f"{site.url}/a")
        pauses = web.pauses
    assert site.paths == ["/robots.txt", "/a"]


def test_a_password_stays_out_of_messages():
    web, _ = mocked(lambda _: httpx.Response(403))
    with pytest.raises(WebError, match=r"^http://news\.example/a: .* 403"):
        web.get("http://me:secret@news.example/a")
