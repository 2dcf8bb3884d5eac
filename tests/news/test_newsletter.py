from email import message_from_bytes, policy
from pathlib import Path

import lxml.html
import pytest
from conftest import SAMPLES, write_csv
from hypothesis import example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from tartui.model.text import one_line
from tartui.news.digest import summary_of
from tartui.news.newsletter import Newsletter, Story
from tartui.news.newsletter_formats import as_html, as_mail, as_markdown
from tartui.store.project import Project

PIECES = [
    *"<>[]()!*_`#&\\|~-+=\n\r \"'", "<b>", "1. ", "&amp;", "http://a.example", "www.a.example",
    "![x](y)", "=?utf-8?q?=0ABcc:_x?=", "é",
]  # fmt: skip
marked_up = st.lists(st.sampled_from(PIECES)).map(lambda pieces: one_line("".join(pieces)) or "x")


@pytest.fixture
def letter(tartui):
    assert tartui("add", "p", SAMPLES / "news.csv").code == 0
    return lambda *arguments: tartui("newsletter", "p", *arguments)


def test_the_weeks_relevant_stories_by_theme(letter):
    stories = letter("--json").json["stories"]
    assert len(stories) == 18  # 22 relevant articles, four of them copies
    by_id = {story["id"]: story for story in stories}
    assert by_id["1"]["theme"] == by_id["53"]["theme"] != by_id["3"]["theme"]
    assert "recall" in by_id["1"]["theme"].lower()
    assert by_id["3"]["theme"] == by_id["13"]["theme"]
    assert sorted([by_id["1"]["source"], *by_id["1"]["also_in"]]) == [
        "Food Standards Office",
        "Northwire",
    ]
    assert all(story["link"].startswith("https://") and story["summary"] for story in stories)


def test_periods(letter):
    last_day = letter("--days", 1, "--json")
    assert {story["date"] for story in last_day.json["stories"]} == {"2025-03-09"}
    assert "Left out 15 relevant articles" in last_day.err
    assert len(letter("--since", "3 March 2025", "--days", 1, "--json").json["stories"]) == 3
    assert "are dated 2025-03-03 to 2025-03-09" in letter("--until", "2020-01-01").err
    assert "year-month-day" in letter("--since", "03/04/2025").err


def test_edits_are_kept_in_every_format(letter):
    letter("--summary", "3=In my words.", "--theme", "3=Closures")
    for name in ("n.md", "n.html", "n.eml"):
        assert letter("-o", name, "--recipient", "desk@office.example").code == 0
        assert all(words in Path(name).read_text("utf-8") for words in ("In my words.", "Closures"))
    assert "In my words" not in letter("--summary", "3=").out
    assert "not a mail address" in letter("-o", "m.eml", "--sender", "a@b.example\nBcc: c").err


def test_only_web_links_become_links(tartui):
    links = ["javascript:alert(1)", "data:text/html,x", 'https://a.example/x)"><i>']
    rows = [(f"Title {n}", f"Text {n}.", link, 1) for n, link in enumerate(links)]
    tartui("add", "p", write_csv("a.csv", [("title", "text", "url", "label"), *rows]))
    page = lxml.html.fromstring(MarkdownIt().render(tartui("newsletter", "p").out))
    assert page.xpath("//a/@href") == ["https://a.example/x%29%22%3E%3Ci%3E"]


@given(marked_up)
@example("=?utf-8?q?=0ABcc:_x?=")
def test_text_stays_text(text):
    story = Story(0, "1", text, text, "https://a.example/", text, [], "2025-03-03", text)
    newsletter = Newsletter(text, "2025-03-03", "2025-03-03", [story], 0)
    mail = message_from_bytes(as_mail(newsletter), policy=policy.default)
    assert mail.keys() == [
        "Subject",
        "Date",
        "X-Unsent",
        "X-Mailer",
        "MIME-Version",
        "Content-Type",
    ]
    rendered = MarkdownIt("commonmark").enable(["strikethrough", "table"])
    pages = [as_html(newsletter), rendered.render(as_markdown(newsletter))]
    for markup in [*pages, mail.get_body(["html"]).get_content()]:
        body = lxml.html.document_fromstring(markup).body
        assert [e.tag for e in body.iter() if e.tag != "em"] == [
            "body",
            "h1",
            "p",
            "h2",
            "h3",
            "a",
            "p",
            "p",
        ]
        assert [body[place].text_content() for place in (0, 2, 3, 5)] == [text] * 4


def test_a_summary_is_made_of_the_articles_telling_sentences():
    lead = "The U.S. maker Acme Inc. recalled its soft cheese after tests found listeria."
    follow = "Listeria in cheese is a danger to pregnant women, the recall notice says."
    text = f"Photo: a shop\n{lead} It was raining on that day in the town. {follow}"
    assert summary_of("Cheese recalled over listeria", text) == f"{lead} {follow}"
    assert len(summary_of("", "word " * 999)) <= 420
    assert summary_of("Title", "") == ""


@pytest.mark.parametrize("name", ["n.html", "n.md", "n.eml"])
def test_a_newsletter_can_start_another_project(letter, tartui, name):
    stories = letter("-o", name, "--json").json["stories"]
    assert tartui("feed", "examples", "q", name).code == 0
    with Project(Path("q.tartui")) as project:
        examples = [(document.title, document.text) for document in project.documents()]
    assert examples == [(story["title"], story["summary"]) for story in stories]
