from pathlib import Path

import pytest
from conftest import SAMPLES
from servers import confine, serving

from tartui.ingest.links import listed_urls
from tartui.web import download
from tartui.web.download import download_all

PDF = (SAMPLES / "catalogs" / "sample_valley_college.pdf").read_bytes()
A, B = "https://a.example/x.pdf", "http://b.example/get?id=1,2"


@pytest.fixture
def site(monkeypatch):
    monkeypatch.setattr(download, "DELAY", 0)
    with serving() as site:
        confine(monkeypatch, site)
        yield site


@pytest.mark.parametrize(
    ("text", "urls"),
    [
        (f"{A}\n{B}\n", [A, B]),
        (f'\ufeffURL\r\n# two\r\n\r\n {A} \r\n"{B}"\r\n', [A, B]),
        (f"{A}\nhtp://typo\n{B}", [A, "htp://typo", B]),
        (f"id,title\n{A},Reminders\n{B},Nudges", None),
        (f"Dear all, see\n{A}", None),
        (f"Notes\nOn one thing\nand another\n{A}", None),
        ("", None),
    ],
)
def test_what_is_a_list_of_urls(text, urls):
    Path("urls.txt").write_text(text, encoding="utf-8", newline="")
    assert listed_urls(Path("urls.txt")) == urls


def test_each_url_has_its_outcome_and_a_second_run_fetches_only_what_failed(site):
    html = {"Content-Type": "text/html"}
    site.pages |= {"/a%20b.pdf": PDF, "/login.pdf": (200, html, "<html>"), "/get?id=7": PDF}
    urls = [site.url + path for path in ("/a b.pdf", "/gone.pdf", "/login.pdf", "/get?id=7")]
    good, gone, login, nameless, typo = download_all([*urls, urls[0], "htp://x"], Path("d"))
    assert (good.path.name, good.path.read_bytes()) == ("a b.pdf", PDF)
    assert "404" in gone.problem
    assert login.problem == "not a PDF: the server sent text/html"
    assert nameless.path.name == "get.pdf"
    assert "not an http" in typo.problem
    assert len([path for path in Path("d").rglob("*") if path.is_file()]) == 2

    site.log.clear()
    site.pages["/gone.pdf"] = PDF
    again = download_all(urls[:2], Path("d"))
    assert again[0] == good
    assert again[1].path.name == "gone.pdf"
    assert site.paths == ["/robots.txt", "/gone.pdf"]


def test_a_servers_file_name_stays_inside_the_folder(site):
    headers = {"Content-Disposition": 'attachment; filename="../../.Catalog 2024.exe"'}
    site.pages["/get"] = (200, headers, PDF)
    (outcome,) = download_all([site.url + "/get"], Path("d"))
    assert outcome.path.name == "Catalog 2024.pdf"
    assert outcome.path.parent.parent == Path("d")


def test_a_download_that_breaks_off_leaves_nothing(site):
    site.pages["/a.pdf"] = (200, {"Content-Length": len(PDF)}, iter([PDF[:100]]))
    (outcome,) = download_all([site.url + "/a.pdf"], Path("d"))
    assert outcome.problem
    assert not list(Path("d").iterdir())
