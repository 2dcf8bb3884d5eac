from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from screens import LARGE, SMALL, running

from tartui.duplicates import detect
from tartui.duplicates.detect import find_duplicates
from tartui.duplicates.glances import Glances
from tartui.duplicates.keys import keys_of
from tartui.duplicates.matching import compare
from tartui.duplicates.profile import Profile, Strength
from tartui.duplicates.ready_keys import ReadyKeys
from tartui.model.document import Decision, Document, Kind
from tartui.model.errors import TartuiError
from tartui.model.source import Source
from tartui.review.live import Review
from tartui.store.groups import grouping
from tartui.store.groups import links as duplicates
from tartui.store.project import Project
from tartui.store.versions import revise

TITLE = "Text reminders for hand hygiene on surgical wards: a randomised trial"
ABSTRACT = (
    "We sent daily reminders to nurses on 12 surgical wards and observed their hand hygiene for "
    "a year. Compliance rose from 41% to 58%, and infections became rarer than on control wards."
)
STORY = (
    "The harbour authority closed the northern terminal on Monday after a crane collapsed onto an "
    "empty barge. Nobody was hurt, officials said, but about 40 ships are waiting outside the port "
    "and exporters of coffee expect long delays. Engineers will inspect the remaining cranes "
    "before work resumes, which the authority hopes will happen within the week."
)


def paper(title=TITLE, text="", authors="Okafor, Ada; Lind, Per", source="Ward Care", **details):
    details = {"year": "2016", "volume": "12", "issue": "3", "pages": "201-209"} | details
    details = {name: value for name, value in details.items() if value}
    return Document("", title, text, authors=authors, source=source, details=details)


def written(form, title, text, **attributes):
    return Document("", title, text, kind=Kind(form), **attributes)


def verdict(one, other):
    match = compare(Profile(one), Profile(other))
    return match and ("doubtful" if match.strength is Strength.DOUBTFUL else "same")


@pytest.fixture
def project():
    with Project(Path("p.tartui"), create=True) as opened:
        yield opened


def store(project, *documents):
    named = [replace(d, id=f"r{n}") for n, d in enumerate(documents, project.count())]
    project.append(project.sources.add(Source("a.csv", "a.csv", "digest", [], "abstract")), named)


def add(project, *documents):
    store(project, *documents)
    return find_duplicates(project)


def groups(project):
    return duplicates.groups(project.database)


BARE = {"volume": "", "issue": "", "pages": ""}
CONFERENCE = paper(source="Infection Weekly", volume="40", pages="S17")


def test_bare_citations_merge_only_if_a_reviewer_could_not_tell_them_apart():
    def bare(**parts):
        return paper(source="", **BARE, **parts)

    assert verdict(bare(), bare(title=TITLE.upper(), text=ABSTRACT)) == "same"
    assert verdict(bare(), bare(authors="Okafor, Ada; Lind, Per; Roy, Mina")) == "doubtful"
    assert verdict(bare(text="Early results."), bare(text=ABSTRACT)) == "doubtful"


@pytest.mark.parametrize(
    "copy",
    [
        paper(TITLE.upper() + ". [Review] [33 refs]", authors="OKAFOR A; LIND P", pages="201-9"),
        paper(TITLE.replace("randomised", "<i>randomized</i>"), source="Ward C."),
        paper(TITLE.split(":")[0], authors="Ada Ökafor and Per Lind"),
        paper("SMS-Erinnerungen zur Händehygiene auf chirurgischen Stationen"),
        paper(year="2015", **BARE),
        paper(authors=""),
    ],
)
def test_copies_from_other_databases_are_merged(project, copy):
    assert add(project, paper(), copy).copies == [1]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (paper(), CONFERENCE),
        (paper(), paper(pages="S17", issue="")),
        (paper(), paper(source="", **BARE)),
        (paper(), paper(f"Erratum: {TITLE}", pages="")),
        (paper(f"{TITLE}. Part I", pages=""), paper(f"{TITLE}. Part II", pages="")),
        (paper(f"{TITLE} in hypertension", pages="7"), paper(f"{TITLE} in hypotension", pages="7")),
        (paper(f"{TITLE} in HER2+", pages=""), paper(f"{TITLE} in HER2-", pages="S4")),
        (paper(doi="10.1/a"), paper(doi="10.1/b")),
        (paper(doi="10.1/book", pages="7"), paper("Masks", authors="Roe, J", doi="10.1/book")),
        (paper("Editorial", pages="5-6"), paper("Editorial", pages="5-6", issue="4")),
        (Document("", "Editorial", ""), Document("", "Editorial", "")),
        [paper(f"{organ}癌的早期筛查与随机对照试验", **BARE) for organ in "肺胃"],
        [paper(f"{word} की बीमारी का इलाज और रोकथाम", **BARE) for word in ("दिल", "दाल")],
        (Document("", "Seminar", ABSTRACT, section="Law"),) * 2,
        (Document("", "Algebra", ABSTRACT), Document("", "Geometry", ABSTRACT)),
        (Document("", TITLE, ABSTRACT), Document("", TITLE, ABSTRACT.replace("58", "85"))),
        (Document("", "", ABSTRACT, "a.pdf", 1), Document("", "", ABSTRACT, "b.pdf", 1)),
        (Document("", "", ""),) * 2,
        [written("mail", "Rota", "Thanks", date=day) for day in ("2020-01-01", "2020-01-02")],
        (written("mail", "Sell the shares", STORY), written("mail", "Lunch", STORY)),
        (written("mail", "Offer", STORY), written("mail", "Offer", STORY.replace("40", "4.0"))),
        (written("article", "Port", STORY), written("article", "Port", STORY.replace("40", "two"))),
        (written("article", "Election result", STORY), written("article", "Football final", STORY)),
    ],
)  # fmt: skip
def test_lookalikes_are_never_merged(project, one, other):
    assert add(project, one, other).copies == []


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (paper("Лечение диабета у пожилых"), paper("ЛЕЧЕНИЕ ДИАБЕТА У ПОЖИЛЫХ.")),
        (paper("肺癌的早期筛查与随机对照试验", **BARE), paper("肺癌的早期筛查与随机对照试验。")),
        (paper("Alpha", doi="10.1/A"), paper("Alpha", doi="https://doi.org/10.1%2Fa", **BARE)),
        (Document("", TITLE, ABSTRACT), Document("", f"{TITLE}.", f"Background: {ABSTRACT}")),
        (written("mail", "Port", STORY), written("mail", "Fwd: port", STORY.replace(". ", ".\n"))),
        (written("file", "port.docx", STORY), written("file", "copy.txt", STORY)),
        (
            written("article", "Crane collapse closes terminal", STORY, source="One"),
            written("article", "Ships wait outside port", f"By our staff. {STORY}", source="Two"),
        ),
    ],
)
def test_each_kind_and_script_is_merged_by_its_own_rule(project, one, other):
    assert add(project, one, other).copies == [1]


_TEXT = st.text(max_size=12) | st.sampled_from([TITLE, ABSTRACT, "12", "5-9", "S4", "10.1/a", ""])
_DOCUMENTS = st.builds(
    paper, _TEXT, _TEXT, _TEXT, _TEXT,
    **dict.fromkeys(("volume", "issue", "pages", "doi", "year"), _TEXT),
    format=st.sampled_from(["ris", "mail", "article"]),
)  # fmt: skip


@given(_DOCUMENTS, _DOCUMENTS)
def test_any_two_documents_get_one_verdict_in_either_order(one, other):
    assert verdict(one, other) == verdict(other, one)


def test_a_sparse_record_does_not_bridge_two_publications(project):
    sparse = paper(source="", text=ABSTRACT, **BARE)
    found = add(project, paper(text=ABSTRACT), sparse, replace(CONFERENCE, text=ABSTRACT))
    assert (groups(project), found.doubtful) == ({0: [1]}, 1)


def test_many_records_under_one_title_find_their_own_copies(project):
    issues = [paper("Editorial", volume=str(volume), pages="") for volume in range(20, 80)]
    add(project, *issues, *issues)
    assert groups(project) == {row: [row + 60] for row in range(60)}


def test_the_head_has_the_abstract_unless_another_was_labelled(project):
    add(project, paper(), paper(text=ABSTRACT), paper("Masks in theatre", pages="90-99"))
    assert groups(project) == {1: [0]}
    Review(project).decide(2, Decision.RELEVANT)
    add(project, paper("Masks in theatre", ABSTRACT, pages="90-99"))
    assert groups(project) == {1: [0], 2: [3]}
    assert Review(project).ledger.decision(3) is Decision.RELEVANT


def test_only_new_records_are_keyed_and_an_interrupted_run_is_repeated(project, monkeypatch):
    add(project, paper(), CONFERENCE)
    store(project, paper())

    def interrupt(done, total):
        assert total == 1
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        find_duplicates(project, interrupt)
    assert find_duplicates(project).copies == [2]
    monkeypatch.setattr(detect, "_Search", None)
    assert find_duplicates(project).copies == []


def test_choices_outlive_later_imports(project):
    add(project, paper(), paper(), CONFERENCE)
    grouping.split(project, 1)
    grouping.merge(project, 1, 2)
    add(project, paper())
    assert groups(project) == {0: [3], 1: [2]}


def test_differing_labels_are_never_merged_away(project):
    store(project, paper(), paper())
    review = Review(project, "masks", create_topic=True)
    review.decide_many({0: Decision.RELEVANT, 1: Decision.IRRELEVANT})
    assert (find_duplicates(project).doubtful, groups(project)) == (1, {})
    with pytest.raises(TartuiError, match="labelled differently in the topic 'masks'"):
        grouping.merge(project, 0, 1)
    review.decide(1, Decision.RELEVANT)
    grouping.merge(project, 0, 1)
    assert (groups(project), duplicates.pairs(project.database)) == ({0: [1]}, [])


def test_labels_given_during_the_search_count(project):
    store(project, paper(), paper())

    def label(done, total):
        calls.append(done)
        if len(calls) == 2:  # the labels have been read by now
            with Project(project.path) as other:
                Review(other).decide_many({0: Decision.RELEVANT, 1: Decision.IRRELEVANT})

    calls = []
    assert find_duplicates(project, label).doubtful == 1
    assert groups(project) == {}


_PAPERS = st.builds(
    paper,
    st.sampled_from(
        [TITLE, TITLE[:45], TITLE[:45] + " and clinics", TITLE[:50] + "a cohort study", ""]
    ),
    st.sampled_from([ABSTRACT, ""]),
    doi=st.sampled_from(["", "10.1/a", "10.1/b"]),
    pmid=st.sampled_from(["", "", "0", "7"]),
    pages=st.sampled_from(["", "201-209", "202-209", "S201"]),
    registry=st.sampled_from(["", "", "NCT00000001"]),
)


@given(_PAPERS, _PAPERS)
def test_a_glance_never_rules_out_a_match(one, other):
    glances = Glances()
    keys_of([(3, one), (7, other)], glances)
    assert not (glances.rule_out([3, 7]) and verdict(one, other))


def test_a_glance_rules_out_only_references_that_it_has_seen():
    glances, mail = Glances(), written("mail", "Budget", STORY)
    keys_of([(1, paper()), (2, mail), (4, paper("Okapi and their calves", pages="7"))], glances)
    assert [glances.rule_out([1, row]) for row in (2, 3, 4, 5)] == [False, False, True, False]
    assert not glances.rule_out([0, 4])


def test_keys_made_while_storing_are_not_used_once_a_text_has_changed(project, monkeypatch):
    monkeypatch.setattr("tartui.duplicates.ready_keys._AT_ONCE", 1)
    ready, documents = ReadyKeys(), [paper(), Document("", "On something else", "")]
    store(project, *documents)
    ready.take(project, range(2), documents)
    revise(project, {1: replace(documents[0], id="r1")})
    assert find_duplicates(project, ready=ready).copies == [1]


def test_a_note_on_one_copy_keeps_the_label_on_the_other(project):
    store(project, paper(), paper())
    review = Review(project)
    review.decide(0, Decision.RELEVANT)
    review.annotate(0, "good", ["a"])
    review.annotate(1, "small", ["b"])
    find_duplicates(project)
    entry = Review(project).ledger.latest(1)
    assert (entry.decision, set(entry.tags)) == (Decision.RELEVANT, {"a", "b"})
    assert "good" in entry.note and "small" in entry.note


def test_the_command_lists_and_changes_groups(tartui, project):
    store(project, paper(), paper(), paper(pages="S17"))
    listing = tartui("duplicates", "p", "--json").json
    assert [(g["id"], g["copies"]) for g in listing["groups"]] == [("r0", ["r1"])]
    assert listing["doubtful"][0]["ids"] == ["r0", "r2"]
    assert "= r1 (same authors and pages)" in tartui("duplicates", "p").out
    assert tartui("duplicates", "p", "--apart", "r1", "r2", "--json").json["doubtful"] == []
    assert tartui("duplicates", "p", "--merge", "r0", "r2", "--json").json["unique"] == 1
    assert tartui("duplicates", "p", "--split", "r0", "--json").json["groups"][0]["id"] == "r1"
    assert "is in no group" in tartui("duplicates", "p", "--split", "r0").err


@pytest.mark.parametrize("size", [SMALL, LARGE])
async def test_the_screen_settles_splits_and_undoes(project, size):
    store(project, paper(f"[b]{TITLE}"), paper(f"[b]{TITLE}"), paper(f"[b]{TITLE}", pages="S17"))
    async with running(Review(project), size) as app:
        await app.press("d")  # a project from before duplicates were found is searched now
        assert all(part in app.text for part in ("Doubtful pairs (1)", "S17", "[b]Text"))
        await app.press("s")
        assert (groups(project), "read 0 of 1" in app.text) == ({0: [1, 2]}, True)
        await app.press("u", "a")
        assert groups(project) == {0: [1]}
        assert "No doubtful pair is left" in app.text
        await app.press("f", "end", "y", "right", "a")
        assert groups(project) == {}
        assert [app.app.review.ledger.decision(row) for row in (0, 1)] == [Decision.RELEVANT, None]
        await app.press("u", "slash", "s")
        assert groups(project) == {0: [1, 2]}
        await app.press("escape")
        assert "Every document is read" in app.text


def test_real_references(tartui, real_data):
    found = surplus = 0
    for records in (real_data / "duplicates").glob("*_records.csv"):
        truth = (
            Path(str(records).replace("_records", "_groups"))
            .read_text(encoding="utf-8")
            .split()[1:]
        )
        truth = [set(line.strip('"').split(";")) for line in truth]
        tartui("add", records.stem, records)
        listing = tartui("duplicates", records.stem, "--json").json
        for group in listing["groups"]:
            assert any({group["id"], *group["copies"]} <= true for true in truth)
        found += listing["duplicates"]
        surplus += sum(map(len, truth)) - len(truth)
    assert found >= 0.99 * surplus > 0
