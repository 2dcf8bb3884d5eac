from datetime import timedelta
from email import message_from_bytes, policy
from pathlib import Path

import lxml.html
import pytest
from conftest import SAMPLES, write_csv
from hypothesis import example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from tartui import api
from tartui.features.words import terms_in
from tartui.model.document import Document
from tartui.model.errors import TartuiError
from tartui.model.text import one_line
from tartui.news.headings import heading_of
from tartui.news.newsletter import Newsletter, Story
from tartui.news.newsletter_formats import as_html, as_mail, as_markdown
from tartui.news.selection import Period, issuing, select
from tartui.news.summaries import summary_of
from tartui.review.live import Review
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


NEXT = ("--since", "last")


def ids(outcome):
    return {story["id"] for story in outcome.json["stories"]}


def tick(name):
    with api.open_review("p") as review:
        review.label(name, True)


def test_each_article_is_in_one_issue_whenever_it_was_ticked(letter):
    everything = ids(letter("--json"))  # a preview, which is no issue
    first = letter("--since", "2025-03-05", "--days", 2, "-o", "1.md", "--json")
    second = letter(*NEXT, "-o", "2.md", "--json")
    assert (first.json["issue"], second.json["issue"]) == (1, 2)
    assert ids(second) == everything - ids(first) != set()
    assert ids(letter(*NEXT, "-o", "2.html", "--json")) == ids(second)  # in another format
    tick("4")  # dated before both
    assert letter(*NEXT, "-o", "missing/3.md").code == 1
    assert letter(*NEXT, "-o", "3.eml", "--sender", "a@b.example\nBcc: c").code == 1
    assert ids(letter(*NEXT, "-o", "3.md", "--json")) == {"4"}
    assert ids(letter("--issue", 1, "--json")) == ids(first)
    assert "The last is issue 3" in letter("--issue", 4).err


def test_the_last_issue_can_be_replaced_and_is_not_sent_twice(letter, monkeypatch):
    first = ids(letter("--record", "--json"))
    tick("4")
    anew = letter("--redo", "-o", "1.md", "--json")
    assert (anew.json["issue"], ids(anew)) == (1, first | {"4"})
    monkeypatch.setattr("tartui.news.selection._ONE_SITTING", timedelta(seconds=-1))
    assert "no article has been marked relevant since issue 1" in letter(*NEXT, "-o", "2.md").err
    assert not Path("2.md").exists()
    assert ids(letter("-o", "week.md", "--json")) == ids(anew)  # the latest week, as ever


def test_an_issue_keeps_its_title_and_the_next_has_its_own(letter):
    letter("-o", "1.md", "--title", "Week 10")
    assert letter("--redo", "-o", "1.md", "--json").json["title"] == "Week 10"
    assert letter("--issue", 1, "--json").json["title"] == "Week 10"
    tick("4")
    assert letter(*NEXT, "--json").json["title"] == "Newsletter: p"


def test_of_two_editors_only_one_writes_the_issue(letter):
    with Project(Path("p.tartui")) as project:
        review = Review(project)
        lineup = select(review, Period())
        letter("-o", "1.md")
        with pytest.raises(TartuiError, match="meanwhile"), issuing(review, lineup, "Ours"):
            pass


def test_a_merge_that_renumbers_articles_keeps_their_issue(letter, tartui):
    letter("-o", "1.md")
    own = [("id", "title", "text", "date", "label"), (1, "Ours", "Of our desk.", "2025-03-04", 1)]
    tartui("add", "q", write_csv("own.csv", own))
    tartui("add", "q", SAMPLES / "news.csv")
    assert tartui("merge", "q", "p").code == 0
    stories = tartui("newsletter", "q", *NEXT, "--json").json["stories"]
    assert [story["title"] for story in stories] == ["Ours"]


@pytest.mark.parametrize(
    ("stories", "heading"),
    [
        (
            {
                "ICO COFFEE QUOTAS IN DOUBT": "Talks on coffee quotas in London have stalled.",
                "BRAZIL REJECTS COFFEE QUOTAS": "Brazil will not hear of coffee quotas, it said.",
            },
            "Coffee quotas",
        ),
        (
            {
                "EC FERRY SINKS OFF ZEEBRUGGE": "A ferry sank near Zeebrugge, the EC said.",
                "FERRY CLAIMS MOUNT": "Insurers of the ferry expect claims.",
            },
            "EC ferry sinks off Zeebrugge",
        ),
        ({"Ferry sinks": "It was windy.", "Claims mount": "It was windy."}, ""),
    ],
)
def test_a_heading_is_a_shared_phrase_or_a_headline(stories, heading):
    articles = [Document("", title, text) for title, text in stories.items()]
    assert heading_of(articles, dict.fromkeys(terms_in("coffee quota ferry windy"), 1.0)) == heading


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
