"""Threads, their inclusive mails, and near-duplicates."""

import random
import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tartui import api
from tartui.review.investigation import differences as differing
from tartui.review.investigation.mails import MailHead
from tartui.review.investigation.near_duplicates import near_copies
from tartui.review.investigation.quoting import MailText
from tartui.review.investigation.threads import Threading
from tests.mails import quoted, write_mail

ASKED = "Can we talk about raising the price of widgets next quarter?\nI would pay 100"
FOOTER = (
    "This message is confidential and is meant only for the person that it is addressed to. If it "
    "has reached you by mistake, please tell the sender at once and then delete every copy of it."
)


def names(members):
    return [member["id"].removesuffix(".eml") for member in members]


def threads():
    """Each as its mails' names, with a star on the inclusive ones."""
    api.add("p", "mail", jobs=1)
    return [
        " ".join(m["id"].removesuffix(".eml") + "*" * m["inclusive"] for m in thread["mails"])
        for thread in api.threads("p")["threads"]
    ]


def test_headers_join_a_thread_across_a_missing_mail_and_a_new_subject():
    write_mail("a", ASKED)
    write_mail("c", "Later", "Other", 2, In_Reply_To="<b@x>", References="<a@x> <b@x>")
    write_mail("d", "One", "Re: Lost", 3, In_Reply_To="<lost@x>")
    write_mail("e", "Two", "Re: Lost", 4, In_Reply_To="<lost@x>")
    assert threads() == ["a* c*", "d* e*"]
    assert api.threads("p", "c.eml")["threads"][0]["mails"][1]["reply_to"] == "a.eml"


@pytest.mark.parametrize(
    "reply",
    [
        f"Yes.\n\nOn Fri, 4 Oct 2019 at 08:00, A <a@acme.example>\nwrote:\n{quoted(ASKED)}",
        f"Yes.\n\n-----Original Message-----\nFrom: A\nSent: Friday\nSubject: Prices\n\n{ASKED}",
        f"Ja.\n\nVon: A\nGesendet: Freitag\nBetreff: Prices\n\n{ASKED}",
        f"{quoted(textwrap.fill(ASKED, 25))}\n\nYes.",
        quoted(ASKED).replace("\n", "\nYes.\n") + "\nToo much.",
        f"See below.\n\n{ASKED}",
    ],
)
def test_without_headers_a_subject_and_a_quote_make_a_thread(reply):
    write_mail("a", ASKED, Message_ID="")
    write_mail("b", reply, "AW: RE: prices", 1, Message_ID="")
    assert threads() == ["a b*"]


def test_a_subject_is_not_enough_nor_a_repeated_text_nor_a_footer():
    write_mail("a", f"{ASKED}\n\n{FOOTER}")
    write_mail("b", f"{ASKED}\n\n{FOOTER}", minute=1)
    write_mail("c", f"Soup is dearer now.\n\n{FOOTER}", "Re: Prices", 2)
    write_mail("d", "No.\n\n" + quoted(f"Is tea cheaper this year?\n\n{FOOTER}"), "Re: Prices", 3)
    write_mail("e", quoted(ASKED), "Another subject", 4)
    assert threads() == []


def test_mails_that_all_open_and_end_alike_are_told_apart_by_the_rest():
    def report(number):
        return f"Hi all, here are this week's figures.\nSold {number} of lot {number}.\n\n{FOOTER}"

    for number in range(12):
        write_mail(f"w{number}", report(number), minute=number, Message_ID="")
    for name, number in (("old", 0), ("lost", 99)):
        reply = f"Thanks\n{quoted(report(number))} Scanned for viruses."
        write_mail(name, reply, "Re: Prices", 30, Message_ID="")
    assert threads() == ["w0* old*"]


@pytest.mark.parametrize(
    "quote",
    [ASKED + "0", ASKED.replace("raising", "cutting"), ASKED.split("\n")[0], "Not: " + ASKED],
)
def test_an_edited_or_trimmed_quote_covers_nothing(quote):
    assert MailText("Yes\n" + quoted(ASKED)).quotes_all_of(MailText(ASKED))
    assert not MailText("Yes\n" + quoted(quote)).quotes_all_of(MailText(ASKED))


def test_branches_and_dropped_attachments_leave_several_inclusive_mails():
    deal, reply = [("deal.txt", b"First terms")], f"Yes\n{quoted(ASKED)}"
    write_mail("a", ASKED, attached=deal)
    write_mail("b", reply, minute=1, In_Reply_To="<a@x>", attached=[("deal.txt", b"Other terms")])
    write_mail("c", reply, minute=2, In_Reply_To="<a@x>")
    write_mail("d", f"Good\n{quoted(reply)}", minute=3, In_Reply_To="<c@x>")
    write_mail("e", "Good", minute=4, In_Reply_To="<d@x>")
    write_mail("f", "Good", minute=5, In_Reply_To="<e@x>")
    assert threads() == ["a* b* c d* e* f*"]
    write_mail("g", quoted(ASKED), "Fwd: Prices", 6, deal)
    assert threads() == ["a b* c d* e* f* g*"]
    api.withdraw("p", "g.eml")
    assert api.threads("p")["threads"][0]["mails"][0]["inclusive"]


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 9), st.integers(0, 9), st.booleans()), max_size=10))
def test_inclusive_mails_hold_every_line_whatever_the_clocks_and_headers_say(mails):
    texts, heads = {}, []
    for row, (answered, minute, quotes) in enumerate(mails):
        texts[row] = f"line {row}\n" + quoted(texts.get(answered, "") * quotes)
        heads.append(MailHead(row, "", str(minute), f"m{row}", [f"m{answered}"], ""))
    for thread in Threading(heads, texts.__getitem__, {}).threads():
        inclusive = {place.row for place in thread if place.covered_by is None}
        for row, answers, covered_by in thread:
            assert covered_by is None or covered_by in inclusive
            assert f"line {row}" in texts[row if covered_by is None else covered_by]
            assert answers is None or answers in [place.row for place in thread]


def test_a_forward_is_a_near_duplicate_but_a_reply_or_a_shared_footer_makes_none():
    write_mail("a", f"{ASKED}\n\n{FOOTER}")
    heading = "---------- Forwarded message ----------\nFrom: A\nTo: B"
    write_mail("b", f"FYI\n\n{heading}\n\n{ASKED}0\n\n{FOOTER}", "Fwd: Prices", 1)
    write_mail("c", f"Yes\n\n{quoted(ASKED)}", "Re: Prices", 2)
    for name in ("soup", "tea", "jam"):
        write_mail(name, f"We are out of {name}.\n\n{FOOTER}", name)
    api.add("p", "mail", jobs=1)
    [group] = api.threads("p")["near_duplicates"]
    assert names(group["documents"]) == ["a", "b"]
    [group] = api.threads("p", "a.eml")["near_duplicates"]
    assert "pay [-100-] {+1000+}" in group["documents"][1]["differences"]
    with api.open_review("p") as review:
        review.label("a.eml", True)
        assert review.progress().read == 1


def test_versions_are_found_among_many_texts_and_small_steps_do_not_chain():
    rng = random.Random(1)
    texts = [[f"w{rng.randrange(3000)}" for _ in range(150)] for _ in range(300)]
    for original in texts[:100]:
        texts.append(["new" if rng.random() < 0.04 else word for word in original])
    texts += [[f"x{n}" for n in range(start, start + 100)] for start in range(0, 110, 10)]
    found = {c.row: c.first for c in near_copies(range(len(texts)), lambda r: " ".join(texts[r]))}
    assert [found.pop(300 + n) for n in range(100)] == list(range(100))
    assert found.keys() < set(range(400, 411))
    assert found[401] == 400 != found[410]


@settings(max_examples=100, derandomize=True, deadline=None)
@given(*[st.lists(st.sampled_from("abc"), max_size=60)] * 2)
def test_the_differences_give_back_both_texts(old, new):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(differing, "_MOST_WORDS", 25)
        runs = list(differing.differences(" ".join(old), " ".join(new)))
    for words, left_out in ((old, "added"), (new, "removed")):
        assert " ".join(run.text for run in runs if run.change != left_out).split() == words
