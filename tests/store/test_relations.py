"""Relations between synthetic mails, as they are stored and merged."""

import shutil
from email.message import EmailMessage
from itertools import permutations
from pathlib import Path

import pytest

from tartui import api
from tartui.model.document import Relation
from tartui.store.project import Project


def mail(name, answers=None, attached=None, message_id=None):
    message = EmailMessage()
    message["Subject"], message["From"] = f"About {name}", "ann@example.org"
    message["Message-ID"] = f"<{message_id or name}@example.org>"
    message.set_content(f"The text of {name}.")
    if attached:
        message.add_attachment(f"Notes on {name}.", filename=attached)
    header = f"In-Reply-To: {answers}\n" if answers else ""
    Path(f"{name}.eml").write_bytes(header.encode() + bytes(message))
    return f"{name}.eml"


def pairs(name, relation):
    sql = """SELECT one.id, two.id FROM relations
             JOIN documents one ON one.row = document JOIN documents two ON two.row = other
             WHERE relation = ? AND NOT removed ORDER BY 1, 2"""
    with Project(Path(f"{name}.tartui")) as project:
        return project.database.read(sql, (relation,))


@pytest.mark.parametrize("order", list(permutations(range(3))))
def test_a_reply_finds_its_mail_whichever_comes_first(order):
    files = [mail("a"), mail("b", "<a@example.org>"), mail("c", "<b@example.org>")]
    for position in order:
        api.add("p", files[position])
    assert pairs("p", Relation.REPLY_TO) == [("b.eml", "a.eml"), ("c.eml", "b.eml")]


def test_replies_are_known_however_the_header_is_written():
    headers = {
        "bare": "a@example.org",
        "worded": "Ann's message of Monday <a@example.org>; from ann",
        "folded": "\n <a@example.org>",
        "lost": "<elsewhere@example.org>",
        "itself": "<itself@example.org>",
    }
    api.add("p", mail("a"), *(mail(name, header) for name, header in headers.items()))
    expected = [(f"{name}.eml", "a.eml") for name in ("bare", "folded", "worded")]
    assert pairs("p", Relation.REPLY_TO) == expected


def test_a_reply_is_related_to_one_copy_of_its_mail():
    for file in (mail("a"), mail("b", "<a@example.org>"), mail("copy", message_id="a")):
        api.add("p", file)
    assert pairs("p", Relation.REPLY_TO) == [("b.eml", "a.eml")]


def two_copies():
    """Whose rows differ once they are merged."""
    api.add("p", mail("start"))
    shutil.copy("p.tartui", "q.tartui")
    api.add("p", mail("a", attached="plan.txt"))
    api.add("q", mail("b", "<a@example.org>", attached="costs.txt"))
    merge_both_ways()


def merge_both_ways():
    api.merge("p", "q")
    api.merge("q", "p")


def test_merged_copies_agree_on_attachments_and_replies():
    two_copies()
    for name in "pq":
        assert pairs(name, Relation.REPLY_TO) == [("b.eml", "a.eml")]
        assert pairs(name, Relation.ATTACHMENT_OF) == [("a.eml/1", "a.eml"), ("b.eml/1", "b.eml")]


def test_a_link_and_its_removal_travel_and_the_later_holds():
    def link(name, version, removed):
        with Project(Path(f"{name}.tartui")) as project, project.database.writing() as connection:
            one, other = sorted(map(project.row_of, ("a.eml", "b.eml")))
            values = (one, Relation.SAME_STUDY_AS, other, version, removed)
            connection.execute("INSERT OR REPLACE INTO relations VALUES (?, ?, ?, ?, ?)", values)
        merge_both_ways()
        return [len(pairs(each, Relation.SAME_STUDY_AS)) for each in "pq"]

    two_copies()
    assert link("p", version=1, removed=False) == [1, 1]
    assert link("q", version=2, removed=True) == [0, 0]
    assert link("q", version=3, removed=False) == [1, 1]
