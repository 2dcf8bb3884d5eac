import shutil
import sys
import threading
import webbrowser
from pathlib import Path

import pytest
from conftest import read_jsonl, write_csv
from screens import running
from textual import events

from tartui import api
from tartui.model.errors import TartuiError
from tartui.output.record_facts import doi_link
from tartui.review.loop import Loop
from tartui.store.events import Action, load_events
from tartui.ui.styling import FOR, WORD_AGAINST, WORD_FOR, highlighted
from tartui.ui.word_lists import WordLists
from tartui.workspace import viewer
from tartui.workspace.systematic.records import shown_record

TITLE = "Blue light for acne in young adults: a trial"
RIS = f"TY  - JOUR\nTI  - {TITLE}\nAU  - Lind, A\nPY  - 2016\nDO  - 10.1000/a<1>#b\n"
RIS += "KW  - LED\nER  -\n"
MEDLINE = (
    f"PMID- 7\nTI  - {TITLE}\nFAU - Lind, A\nDP  - 2016\nAB  - Lesions fell by half.\nLA  - eng\n"
    "PT  - Journal Article\nPT  - Clinical Trial\nMH  - *Acne Vulgaris/therapy\nMH  - Humans\n"
)
ROWS = [("id", "title", "abstract"), ("a", "First", ""), ("b", "Second", "On zebras and herds")]


async def test_a_record_shows_what_its_copies_hold_and_opens_its_doi(reviews, monkeypatch):
    opened = []
    monkeypatch.setattr(webbrowser, "get", object)
    monkeypatch.setattr(webbrowser, "open", lambda link: not opened.append(link))
    Path("a.ris").write_text(RIS)
    Path("b.nbib").write_text(MEDLINE)
    review = reviews("a.ris", "b.nbib")
    assert shown_record(review, 0).document.text == "Lesions fell by half."
    async with running(review) as app:
        shown = "Journal Article · Clinical Trial · English · doi:10.1000/a<1>#b", "Keywords: LED "
        assert all(part in app.text for part in (*shown, "MeSH: *Acne Vulgaris/therapy; Humans"))
        await app.press("o")
    assert opened == ["https://doi.org/10.1000/a%3C1%3E%23b"]


def test_a_browser_that_the_user_named_is_started_unless_it_needs_the_terminal(monkeypatch):
    write = "import sys; open('opened', 'w').write(sys.argv[1])"
    named = webbrowser.GenericBrowser([sys.executable, "-c", write, "%s"])
    monkeypatch.setattr(viewer, "_FAILS_WITHIN", 60)
    monkeypatch.setattr(webbrowser, "get", lambda: named)
    viewer.open_link("https://doi.org/10.1000/a")
    assert Path("opened").read_text() == "https://doi.org/10.1000/a"
    monkeypatch.setattr(viewer, "_FOR_TERMINALS", [Path(sys.executable).name])
    with pytest.raises(TartuiError, match="no browser starts here"):
        viewer.open_link("https://doi.org/10.1000/b")


@pytest.mark.parametrize(
    "doi", ["", "10.1/a", "10.1000/a b", "10.1000/../x", "javascript:10.1000/a"]
)
def test_a_malformed_doi_has_no_link(doi):
    assert doi_link(doi) == ""


@pytest.mark.parametrize(
    ("text", "hits"),
    [
        ("Randomised, at random", [("Randomised", True), ("random", True)]),
        ("non\nrandomized", [("non\nrandomized", False)]),
        ("The rate in a Rat (c++)", [("Rat", False), ("c++", True)]),
        ("İ CAFÉ 早期治疗", [("CAFÉ", True), ("早期", False)]),
    ],
)
def test_words_match_whole_with_prefixes_and_phrases(text, hits):
    words = WordLists(["random*", "C++", "cafe", "*"], ["non-random*", "rat", "早期"])
    assert [(text[start:end], side) for start, end, side in words.hits(text)] == hits


def test_the_users_words_take_the_place_of_the_rankers():
    text = highlighted(
        "trial rat cat", {"rat": FOR, "cat": FOR}, words=WordLists(["trial"], ["rat"])
    )
    assert [span.style for span in text.spans] == [WORD_FOR, WORD_AGAINST, FOR]


def test_words_do_not_change_the_order(unlabelled):
    def order(name, **words):
        api.add(name, unlabelled)
        read = []
        with api.open_review(name, **words) as review:
            for _ in range(5):
                for document in review.next_batch():
                    review.label(document.id, len(read) % 3 == 2)
                    read.append(document.id)
        return read

    assert order("a") == order("b", words_for="reminder*, text", words_against=["trial", "the"])


async def test_words_and_an_abstract_go_in_on_the_screen_while_training_waits(reviews, monkeypatch):
    review = reviews(write_csv("a.csv", ROWS))
    review.describe(keywords="first")
    async with running(review) as app:
        assert "Press A to paste" in app.text
        await app.press("W", "o", "x", "ctrl+s", "A")
        release, rank = threading.Event(), Loop.rank
        monkeypatch.setattr(Loop, "rank", lambda *both: release.wait(30) and rank(*both))
        app.app.post_message(events.Paste("An ox [/b] grazes"))
        await app.settle()
        await app.pilot.press("ctrl+s")
        await app.pilot.pause()
        assert "An ox [/b] grazes" in app.text
        assert WORD_FOR in [span.style for line in app.screen.reader._lines for span in line.spans]
        await app.pilot.press("y")
        await app.pilot.pause()
        assert "zebras" in app.text
        release.set()
        await app.settle()
        assert not review.outdated
        assert "ox" in review.features.stems.terms


def test_a_pasted_abstract_stays_and_travels(reviews):
    api.add("p", write_csv("a.csv", ROWS))
    shutil.copy("p.tartui", "q.tartui")
    with api.open_review("p", reviewer="Ann") as review:
        review.set_abstract("a", "About okapi")
        review.set_abstract("a", "About giraffes")
        with pytest.raises(TartuiError, match="its text stays"):
            review.set_abstract("b", "Something else")
    api.add("p", "a.csv", encoding="latin-1")
    saved_anew = write_csv("a.csv", [ROWS[0], ROWS[2], ROWS[1]])
    api.add("p", saved_anew)
    api.merge("q", "p")
    for name in "pq":
        with api.open_review(name, query="giraffes") as review:
            assert review.next_batch()[0].id == "a"
            review.export("out.jsonl")
        texts = {line["id"]: line["text"] for line in read_jsonl("out.jsonl")}
        assert texts == {"a": "About giraffes", "b": "On zebras and herds"}
    review = reviews()
    assert (review.search("giraffes"), review.search("okapi")) == ([0], [])
    logged = [e for e in load_events(review.project.database) if e.action is Action.ABSTRACT_PASTED]
    assert [event.reviewer for event in logged] == ["Ann", "Ann"]


def test_duplicates_share_a_pasted_abstract_and_stay_together(reviews):
    for name in ("a.ris", "b.ris"):
        Path(name).write_text(RIS.replace("LED", name))
    api.add("p", "a.ris", "b.ris")
    with api.open_review("p") as review:
        review.set_abstract(review.next_batch()[0].id, "Lesions fell.")
    Path("c.ris").write_text(RIS)
    review = reviews("c.ris")
    assert (review.tally.size, sorted(review.search("lesions"))) == (1, [0, 1])
