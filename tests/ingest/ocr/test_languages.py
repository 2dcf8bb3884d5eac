"""Getting languages for OCR, here from a local server."""

import sys
from pathlib import Path

import pytest
from PIL import Image
from screens import running
from servers import confine, serving

from tartui import api
from tartui.cli import importing, terminal
from tartui.ingest.ocr import languages
from tartui.model.errors import TartuiError
from tartui.ui.screens.sources.listing import SourcesScreen
from tartui.workspace.investigation import ocr_languages, scans

ENGLISH = languages.installed_languages().get("eng")
pytestmark = pytest.mark.skipif(not (ENGLISH and languages.is_installed()), reason="needs OCR")


@pytest.fixture(autouse=True)
def site(monkeypatch):
    """The machine has no language, and the site has English."""
    monkeypatch.delenv(languages.OFF_VARIABLE)
    monkeypatch.setattr(languages, "installed_languages", own_languages)
    with serving() as site:
        confine(monkeypatch, site)
        monkeypatch.setattr(ocr_languages, "REPOSITORY", site.url)
        site.pages["/eng.traineddata"] = ENGLISH.read_bytes()
        yield site


@pytest.fixture
def read_in(monkeypatch):
    """There is a scan. In place of reading it, the language that was asked for is noted."""
    Image.new("L", (300, 200), 250).save("fax.png")
    noted = []
    monkeypatch.setattr(scans, "_update", lambda *a: noted.append(a[2].ocr_language) or {})
    return noted


def own_languages():
    return languages.languages_in(languages.own_folder())


def test_a_language_is_downloaded_without_a_project(tartui):
    kept = tartui("ocr", "--get-language", "ENG", "--json").json["languages"]
    assert Path(kept["eng"]).read_bytes() == ENGLISH.read_bytes()
    assert list(languages.own_folder().iterdir()) == [Path(kept["eng"])]


def test_a_bad_download_leaves_the_file_that_was_there(site, monkeypatch):
    kept, whole = api.get_ocr_language("eng")["eng"], ENGLISH.read_bytes()
    for page, cause in [
        ("<html>Sign in to our wifi</html>", "not a language file"),
        (whole[: len(whole) // 2], "not a language file"),
        ((404, {}, ""), "codes, such as"),
        ((200, {"Content-Length": ocr_languages.MAX_BYTES + 1}, b"x"), "larger than 200 MB"),
    ]:
        site.pages["/eng.traineddata"] = page
        with pytest.raises(TartuiError, match=cause):
            api.get_ocr_language("eng")
        assert list(kept.parent.iterdir()) == [kept] and kept.read_bytes() == whole


def test_files_and_folders_need_no_network_and_other_names_reach_none(site):
    Path("usb").mkdir()
    Path("usb/deu.traineddata").write_bytes(ENGLISH.read_bytes())
    Path("FRA (1).traineddata").write_bytes(ENGLISH.read_bytes())
    assert [*api.get_ocr_language("usb"), *api.get_ocr_language("FRA (1).traineddata")] == [
        "deu",
        "fra",
    ]
    for wrong in ("German", "../eng", "", "gone.traineddata"):
        with pytest.raises(TartuiError, match="is no language"):
            api.get_ocr_language(wrong)
    assert own_languages().keys() == {"deu", "fra"} and not site.paths


def test_add_downloads_nothing_unasked_and_gives_the_command(tartui, site, read_in):
    outcome = tartui("add", "p", "fax.png")
    assert not outcome.code and "`tartui ocr --get-language eng PROJECT`" in outcome.err
    assert tartui("status", "p", "--json").json["unreadable"] == 1
    assert "--get-language eng" in tartui("ocr", "p").err and not site.paths and not read_in
    assert not tartui("ocr", "--get-language", "eng", "p").code and read_in == ["eng"]


def test_a_terminal_is_asked_once(tartui, site, read_in, monkeypatch):
    answers = [False, True]
    monkeypatch.setattr(importing, "agrees", lambda _: answers.pop(0))
    tartui("add", "off", "fax.png", "--no-ocr")
    for _ in range(2):
        tartui("add", "p", "fax.png")
    assert answers == [True] and not site.paths
    tartui("add", "other", "fax.png")
    assert "eng" in own_languages() and len(read_in) == 1


@pytest.mark.parametrize(("typed", "agreed"), [(" Y", True), ("", False), ("no", False)])
def test_only_a_yes_counts(monkeypatch, typed, agreed):
    for stream in (sys.stdin, sys.stderr):
        monkeypatch.setattr(stream, "isatty", lambda: True)
    monkeypatch.setattr("builtins.input", lambda: typed)
    assert terminal.agrees("Download it?") is agreed


async def test_the_app_offers_the_download(reviews, site, read_in):
    api.add("p", "fax.png")
    async with running(reviews()) as ui:
        await ui.app.push_screen(SourcesScreen())
        await ui.press("s")
        assert "data for 'eng'" in ui.text
        await ui.press(*"deu", "enter")
        assert "data for 'deu'" in ui.text and not site.paths
        site.pages["/deu.traineddata"] = ENGLISH.read_bytes()
        await ui.press("enter")
    assert read_in == ["deu"] and "deu" in own_languages()
