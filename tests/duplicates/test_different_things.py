"""What only looks like a copy stays apart, and what comes again unchanged is grouped."""

from dataclasses import replace
from itertools import permutations

import pytest
from screens import running
from test_duplicates import ABSTRACT, BARE, STORY, TITLE, groups, paper, project, verdict

from tartui.duplicates import keys
from tartui.duplicates.detect import find_duplicates
from tartui.model.document import Decision, Document, Kind
from tartui.model.groups import Link, LinkState
from tartui.model.source import Source
from tartui.review.live import Review
from tartui.store.groups import grouping
from tartui.store.groups import links as duplicates

__all__ = ["project"]


def store(project, *documents):
    """As a new version of one file."""
    start = project.count()
    named = [replace(d, id=f"r{n}", file="a.csv") for n, d in enumerate(documents, start)]
    project.append(project.sources.add(Source("a.csv", "a.csv", str(start), [], "")), named)


def add(project, *documents):
    store(project, *documents)
    return find_duplicates(project)


def row(title=TITLE, text=ABSTRACT, **fields):
    return Document("", title, text, fields=fields)


def trial(numbers, title=TITLE):
    return Document("", title, ABSTRACT, details={"registry": numbers})


def mail(text=STORY, digest="", sender="ann@example.org", **headers):
    fields = {"To": "bo@example.org", "Date": "Mon, 4 Mar 2024 09:00:10 +0000"} | headers
    details = {"attachments_digest": digest} if digest else {}
    date = "2024-03-04 09:00+00:00"
    return Document(
        "",
        "Report",
        text,
        authors=sender,
        date=date,
        fields=fields,
        details=details,
        kind=Kind.MAIL,
    )


def letter(authors, **details):
    return paper(authors=authors, doi="10.1/letters", **details)


def chapter(title, **details):
    return paper(title, ABSTRACT, doi="10.1/978-3-16-148410-0", **BARE | details)


DIFFERENT = {
    "twin trials": (trial("NCT00000001"), trial("NCT00000002")),
    "an extension": (trial("NCT00000001"), trial("NCT00000002; NCT00000001")),
    "an unknown registry": (trial("XYZ-17"), trial("XYZ-18")),
    "numbers in a column": (row(Code="ISRCTN11111111"), row(Code="ISRCTN22222222")),
    "numbers in addresses": [paper(url=f"https://example.org/NCT0000000{n}") for n in "12"],
    "one trial of two shared": [paper(text=f"NCT00000001, NCT0000000{n}") for n in "23"],
    "letters": (letter("Roe, J"), letter("Lind, P")),
    "letters by namesakes": (letter("Wang J"), letter("Wang Y")),
    "letters by two Johns": (letter("Roe, John"), letter("Lind, John")),
    "letters with a co-author": (letter("Roe J; Wang L"), letter("Lind P; Wang Q")),
    "a letter and a group's answer": (letter("Roe J"), letter("Lind P; Clean Hands Study Group")),
    "other co-authors": [paper(authors=f"Roe J; {name}", **BARE) for name in ("Lind P", "Sun K")],
    "chapters without a DOI": [
        paper(f"{TITLE} in {who}", ABSTRACT, type="CHAP", **BARE) for who in ("boys", "girls")
    ],
    "chapters": (chapter("Booking visits"), chapter("Paying staff")),
    "chapters with a subtitle": (chapter("Booking visits"), chapter("Booking visits abroad")),
    "numbered chapters": [replace(paper(**BARE), fields={"chapter": n}) for n in "34"],
    "introductions": [chapter("Introduction", pages=pages) for pages in ("31-35", "90-94")],
    "parts": [paper(f"{TITLE}. Part {n}", ABSTRACT, doi="10.1/a") for n in ("I", "II")],
    "lettered parts": [paper(f"{TITLE}, part {n}", ABSTRACT, pages="") for n in "AB"],
    "studies": [paper(f"{TITLE}: study {n}", ABSTRACT, pages="") for n in (1, 12)],
    "an erratum": [paper(t, ABSTRACT, doi="10.1/a", **BARE) for t in (TITLE, f"Erratum: {TITLE}")],
    "an erratum by type": (paper(), paper(type="Published Erratum", **BARE)),
    "a reply": (paper(), paper(f"{TITLE}: a reply to Roe and others", pages="")),
    "authors in another order": [
        paper(authors=names, source="", **BARE) for names in ("Roe J; Lind P", "Lind P; Roe J")
    ],
    "senders": (mail(), mail(sender="cy@example.org")),
    "recipients": (mail(), mail(Cc="cy@example.org")),
    "times": (mail(), mail(Date="Mon, 4 Mar 2024 09:00:40 +0000")),
    "attachments": (mail(Attachments="a.pdf"), mail(Attachments="b.pdf")),
    "attachments of one name": (mail(digest="1"), mail(digest="2")),
    "a table of mails": (row(To="ann"), row(To="bo")),
}


@pytest.mark.parametrize("pair", DIFFERENT.values(), ids=DIFFERENT)
def test_different_things_stay_apart_however_often_they_come(project, pair):
    assert add(project, *pair).copies == []
    add(project, *reversed(pair))
    add(project, *pair)
    assert groups(project) == {0: [3, 4], 1: [2, 5]}


@pytest.mark.parametrize(
    ("one", "bridge", "other"),
    [
        (trial("NCT00000001"), row(), trial("NCT00000002")),
        (letter("Roe, J"), letter(""), letter("Lind, P")),
        (chapter("Booking visits"), chapter(""), chapter("Paying staff")),
        [paper(f"{TITLE}{end}", pages="") for end in (" in child care", "", " of older adults")],
        (mail(digest="1"), mail(), mail(digest="2")),
    ],
)
@pytest.mark.parametrize("order", list(permutations(range(3)))[::2])
def test_no_number_of_sparse_records_joins_different_things(project, one, bridge, other, order):
    rows = {}
    for position in order:
        rows[position] = project.count()
        add(project, *[[one], [bridge] * 9, [other]][position])
    assert rows[2] not in duplicates.members(project.database, rows[0])


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (trial("NCT00000001"), trial("EUCTR2019-000123-45; NCT00000001", TITLE.upper())),
        (paper(text=ABSTRACT), paper(text=f"{ABSTRACT} Registration: NCT00000001")),
        (letter("Wang J"), letter("Wang, Jun")),
        (letter("Roe J"), letter("Clean Hands Study Group")),
        (mail(), mail(To='"Lind, Bo" <BO@example.org>', Date="4 Mar 2024 10:00:10 +0100")),
        (mail(""), mail("")),
        [paper("Clinix 2.0", source="", url="https://example.org/c", **BARE)] * 2,
    ],
)
def test_true_copies_still_merge(project, one, other):
    assert add(project, one, other).copies == [1]


@pytest.mark.parametrize("doi", ["10.1101/preprint", ""])
def test_a_preprint_is_offered_with_its_paper(doi):
    preprint = paper(source="medRxiv", doi=doi, year="2013", **BARE)
    assert verdict(preprint, paper(doi="10.1/a")) == "doubtful"
    assert verdict(replace(preprint, authors="Roe, J"), paper(doi="10.1/a")) is None


@pytest.mark.parametrize(
    "document",
    [
        row("Editorial", ""),
        row("", "Short."),
        Document("", "Seminar", ABSTRACT, section="Law"),
        Document("", "", "", authors="Roe, J"),
    ],
)
def test_rows_that_are_alike_within_a_file_pair_off_with_its_next_version(project, document):
    add(project, *[document] * 12)
    add(project, *[document] * 13)
    assert groups(project) == {n: [n + 12] for n in range(12)}


def test_a_title_alone_is_known_again_in_a_file_that_was_numbered_anew(project):
    add(project, row(text="", number="1"), row("Editorial", "", number="2"))
    add(project, row("Editorial", "", number="1"), row(text="", number="2"))
    assert groups(project) == {0: [3]}


def test_each_mail_of_a_mail_merge_finds_its_own_copy(project):
    mails = [mail(To=f"{n}@example.org") for n in range(30)]
    found = add(project, *mails, *mails)
    assert (groups(project), found.doubtful) == ({n: [n + 30] for n in range(30)}, 0)


def merge_as_an_earlier_release_did(project):
    twins = [row(Code=f"NCT0000000{n}") for n in "121"]
    store(project, *twins, mail(), mail(To="cy@example.org"))
    duplicates.save_links(project.database, [Link(0, n, LinkState.SAME, "alike") for n in (1, 2)])
    grouping.Grouping(project).write([[0, 1, 2]])
    grouping.merge(project, 3, 4)
    duplicates.save_keys(project.database, 5, keys.VERSION - 1, b"")


async def test_the_screen_says_that_it_took_groups_apart(project):
    merge_as_an_earlier_release_did(project)
    async with running(Review(project)) as app:
        await app.press("d")
        assert "Took apart 1 group" in app.text
        assert app.app.review.tally.size == 3


def test_what_an_earlier_release_merged_wrongly_is_parted(project):
    merge_as_an_earlier_release_did(project)
    Review(project).decide(0, Decision.IRRELEVANT)
    assert find_duplicates(project).parted == 1
    assert groups(project) == {0: [2], 3: [4]}
    decisions = [Review(project).ledger.decision(n) for n in range(3)]
    assert decisions == [Decision.IRRELEVANT, None, Decision.IRRELEVANT]


@pytest.mark.parametrize("name", ["TrialID", "Publication Number"])
def test_numbers_of_any_pattern_keep_records_apart(project, name):
    add(project, *(row(**{name: number}) for number in ("XY-17", "XY-18", "xy 17")))
    assert project.heads(3) == {2: 0}


@pytest.mark.parametrize("title", ["{} in a trial of naps", "Naps after lunch and the sleep of {}"])
@pytest.mark.parametrize("words", [("men", "women"), ("stable adults", "unstable adults")])
def test_a_word_and_its_opposite_on_one_page_are_only_offered(project, title, words):
    cited = {"year": "2020", "volume": "3", "pages": "S12", "doi": "10.1000/supplement"}
    abstracts = [Document("", title.format(w), "", authors="Roe, A", details=cited) for w in words]
    found = add(project, *abstracts)
    assert (found.copies, found.doubtful) == ([], 1)


def test_a_mail_that_was_resent_is_another(project):
    assert not add(project, mail(), mail(**{"Resent-To": "cy@example.org"})).copies
