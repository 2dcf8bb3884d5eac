import base64
import gzip
import hashlib
import json
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from conftest import write_csv
from lxml import html

from tartui.model.document import Decision, Origin
from tartui.model.ledger.entry import Entry
from tartui.report.charts import batch_bars
from tartui.store.groups import grouping
from tartui.store.ledger import append_entries
from tartui.validate.design import Request
from tartui.validate.validation import open_validation

YES, NO, MAYBE = Decision.RELEVANT, Decision.IRRELEVANT, Decision.MAYBE
NASTY = "=1+1</script><img src=x onerror=alert(1)><!-- {{ 7 * 7 }}"


def page():
    return html.fromstring(Path("out.html").read_text(encoding="utf-8"))


def text_of(name):
    return " ".join(page().get_element_by_id(name).text_content().split())


def test_the_flow_accounts_for_every_record(tartui, reviews):
    rows = [(n, f"Title {n}" * (n != 9), "", 1 if n == 0 else "") for n in range(12)]
    review = reviews(write_csv("a.csv", [("id", "title", "abstract", "label"), *rows]))
    grouping.merge(review.project, 10, 11)
    review.reload()
    review.decide_many({1: YES, 2: NO, 3: MAYBE, 4: YES})
    review.annotate(2, "", ["population"])
    reviews(reviewer="bob").decide_many({4: NO, 1: YES})
    review.decide_many({5: YES, 6: NO, 7: NO}, Origin.MACHINE)
    flow = tartui("report", "p", "-o", "out.html", "--json").json["flow"]
    expected = {
        "identified": 12, "duplicates": 1, "unread": 3, "unreadable_unseen": 1, "screened": 5,
        "machine_included": 1, "machine_excluded": 2, "imported": 1, "excluded": 1, "maybe": 1,
        "conflicts": 1, "included": 2, "reasons": {"population": 1},
    }  # fmt: skip
    assert {name: flow[name] for name in expected} == expected
    for words in ("Duplicate records removed (n = 1)", "classifier (n = 2)", "1 unreadable record"):
        assert words in text_of("flow")
    assert "bob and default 2 50.0%" in " ".join(page().xpath("//*[@id='agreement']//td/text()"))
    for words in ("removed 1 duplicate", "we voted on 4", "classifier included 1"):
        assert words in text_of("methods-text")


def test_cost_drops_long_gaps_whole(tartui, review):
    start = datetime(2026, 1, 1, tzinfo=UTC)
    times = [(start + timedelta(seconds=s)).isoformat() for s in (0, 60, 180, 580)]
    entries = [
        Entry(row, "Ann", YES if row < 2 else NO, Origin.SEARCHED, time=time)
        for row, time in enumerate(times)
    ]
    append_entries(review.project.database, review.topic.id, entries)
    command = ("report", "p", "-o", "out.html", "--json")
    for rate in ("100", "ann=100,0"):
        summary = tartui(*command, "--rate", rate, "--currency", "EUR").json
        assert (summary["seconds"], summary["cost_per_relevant"]) == pytest.approx((180, 2.5))
    assert "2.50 EUR" in text_of("cost")
    assert tartui(*command).json["cost"] is None
    for rate, cause in {"zed=1": "no reviewer", "$5": "--currency", "1,200": "1200"}.items():
        assert cause in tartui(*command, "--rate", rate).err


def test_users_text_stays_text_and_nothing_is_fetched(tartui, reviews):
    review = reviews(write_csv("a.csv", [("id", "title"), (NASTY, "A"), (2, "B")]), reviewer=NASTY)
    review.describe(NASTY, NASTY)
    review.decide(0, NO)
    review.annotate(0, NASTY, [NASTY])
    review.decide(1, YES)
    review.undo()
    validation = open_validation(review.project, Request(), validator=NASTY)
    validation.answer({0: YES, 1: NO})
    assert tartui("report", "p", "-o", "out.html", "--audit", "log.csv").code == 0
    tree = page()
    assert not tree.xpath("//img | //*[@src] | //link | //a[not(starts-with(@href, '#'))]")
    assert NASTY in text_of("flow") and NASTY in text_of("validation")
    data, packed, script = (element.text for element in tree.xpath("//script"))
    log = json.loads(data)
    rows = [dict(zip(log["columns"], row, strict=True)) for row in log["rows"] if row[0]]
    assert [row["decision"] for row in rows[:4]] == [NO, None, YES, "undo"]
    assert (rows[1]["note"], rows[2]["undone_by"]) == (NASTY, 4)
    assert gzip.decompress(base64.b64decode(packed)) == Path("log.csv").read_bytes()
    assert f"'{NASTY}" in Path("log.csv").read_text(encoding="utf-8")
    allowed = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    assert allowed in tree.xpath("//meta[@http-equiv]/@content")[0]


def test_a_review_from_start_to_validation(tartui, review, screening):
    assert tartui("report", "p", "-o", "out.html").code == 0
    assert "Nothing has been read" in text_of("gain")
    truth = screening.truth()
    while review.tally.read < 30:
        for row in review.unread_in(review.open_batch()):
            review.decide(row, YES if truth[row] else NO)
        review.ranking()
    validation = open_validation(review.project, Request(seed=3))
    validation.answer({row: YES if truth[row] else NO for row in validation.rows})
    open_validation(review.project, Request(new=True))
    tartui("report", "p", "-o", "out.html")
    progress = review.progress()
    assert len(page().xpath("//rect[@class='bar']")) == len(progress.batches)
    assert progress.verdict in text_of("stopping") and "Unfinished" in text_of("validation")
    assert f"recall was {progress.relevant / truth.sum():.1%}" in text_of("methods-text")
    assert "1 validation sample without finishing" in text_of("methods-text")


def test_many_batches_share_bars_without_losing_any():
    bars = batch_bars([(1, 10)] * 5001)
    assert len(bars) <= 120
    assert (sum(bar.found for bar in bars), bars[-1].last) == (5001, 5001)


def test_a_report_overwrites_no_input(tartui, review):
    assert ".html" in tartui("report", "p", "-o", "out.pdf").err
    assert "an input" in tartui("report", "p", "-o", "out.html", "--audit", "unlabelled.csv").err
    assert not Path("out.html").exists()
