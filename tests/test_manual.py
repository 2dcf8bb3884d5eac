"""The manual's links lead somewhere, and its guides work as they are written."""

import re
import shlex
from itertools import pairwise
from pathlib import Path

import pytest
from chat_server import mock_hosts

from tartui import api

ROOT = Path(__file__).parent.parent
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")]
GUIDES = [ROOT / "docs" / "first-review.md", *sorted(ROOT.glob("docs/guides/*.md"))]
BUILDS_ON = {"second-opinion": "review-and-stop"}
WANTED = re.compile("randomi[sz]ed|general education|Rival|salmonella", re.IGNORECASE)


def prose_of(page):
    return re.sub(r"^```.*?^```", "", page.read_text(encoding="utf-8"), flags=re.M | re.S)


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def links_of(page):
    for name, anchor in re.findall(r"\]\((?!\w+://)([^)#\s]*)#?([^)\s]*)\)", prose_of(page)):
        yield (page.parent / name).resolve() if name else page, anchor


def test_every_link_leads_somewhere():
    broken = [
        (page.name, target.name, anchor)
        for page in PAGES
        for target, anchor in links_of(page)
        if not target.exists() or (anchor and anchor not in anchors_of(target))
    ]
    assert broken == []


def test_every_page_and_picture_is_linked():
    linked = {target for page in PAGES for target, _ in links_of(page) if target != page}
    assert {path.resolve() for path in ROOT.glob("docs/**/*.*")} - linked == set()


def label_as_the_reader_would(project, words):
    named = dict(pairwise(words))
    seat = {"reviewer": named.get("--reviewer", "default"), "stage": named.get("--stage")}
    with api.open_review(project, **{key: own for key, own in seat.items() if own}) as review:
        for _ in range(7):
            for document in review.next_batch():
                review.label(document.id, bool(WANTED.search(f"{document.title} {document.text}")))


def follow(guide, tartui):
    blocks = re.findall(r"^```(sh|text)\n(.*?)^```", guide.read_text(encoding="utf-8"), re.M | re.S)
    printed = ""
    for kind, block in blocks:
        if kind == "text":
            assert block in printed.replace("\\", "/")
        for line in re.findall(r"^tartui (.*)", block, re.MULTILINE):
            words = shlex.split(line)
            outcome = tartui(*words)
            printed += outcome.out + outcome.err
            if ready := re.search(r"(\S+) is ready, but .* needs a terminal", outcome.err):
                label_as_the_reader_would(ready[1], words)
            else:
                assert outcome.code == 0, (line, outcome.err)
    assert printed


@pytest.mark.parametrize("guide", GUIDES, ids=lambda guide: guide.stem)
def test_a_guide_works_word_for_word(guide, tartui, monkeypatch):
    mock_hosts(monkeypatch)
    if "demo --samples" not in guide.read_text(encoding="utf-8"):
        tartui("demo", "--samples", "samples")
    if earlier := BUILDS_ON.get(guide.stem):
        follow(guide.with_stem(earlier), tartui)
    follow(guide, tartui)
