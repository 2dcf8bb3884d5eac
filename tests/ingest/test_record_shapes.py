"""Records in shapes that could pass for fewer records, or for other labels."""

import json

import pytest
from test_readers import pairs, read

from tartui.model.document import Decision
from tartui.model.errors import TartuiError

PAIRS = [("Owls", "They hunt."), ("Newts", "They swim."), ("Moles", "They dig.")]
RECORDS = [{"title": title, "abstract": text} for title, text in PAIRS]
COLUMNS = {name: [record[name] for record in RECORDS] for name in RECORDS[0]}


@pytest.mark.parametrize(
    "value",
    [
        {"kept": RECORDS[:1], "dropped": RECORDS[1:], "links": [{"title": "Next", "href": "/2"}]},
        {"first": {"hits": RECORDS[:2]}, "second": {"hits": RECORDS[2:]}},
        COLUMNS,
        {name: dict(enumerate(column)) for name, column in COLUMNS.items()},
    ],
)
def test_json_gives_all_its_records(value):
    assert pairs(read("a.json", json.dumps(value).encode())) == PAIRS


@pytest.mark.parametrize(
    "layout",
    [
        "A. Lind, {0}, in Fauna.\nAbstract: {1}\nKeywords: animals\n\n",
        "Study:\n  Title:   {0}\n  URL:   https://example.org/{0}\n\n",
        "{0}\nBy A. Lind\n\n{1}\n\nDocument FAUNA00020200301eg3100001\n\n",
    ],
)
def test_a_listing_of_records_is_not_taken_for_one_document(layout):
    with pytest.raises(TartuiError, match="many records"):
        read("a.txt", "".join(layout.format(*pair) for pair in PAIRS).encode())


def test_yes_under_excluded_is_never_relevant():
    table = b"title,Excluded\nOwls,yes\nNewts,no\nMoles,\n"
    contents = read("a.csv", table, label_column="Excluded")
    assert contents.labels == [None] * 3
    assert "--relevant no" in " ".join(contents.notes)
    labels = read("a.csv", table, label_column="Excluded", relevant=("no",)).labels
    assert labels == [Decision.IRRELEVANT, Decision.RELEVANT, None]


def test_a_value_and_its_denial_make_a_column_of_decisions():
    table = b"title,Code\nOwls,Secret\nNewts,Not secret\nMoles,\n"
    labels = read("a.csv", table, label_column="Code", relevant=("Secret",)).labels
    assert labels == [Decision.RELEVANT, Decision.IRRELEVANT, None]


def test_a_feed_keeps_every_author():
    authors = "<author><name>A Lind</name></author><author><name>B Roe</name></author>"
    feed = f'<feed xmlns="http://www.w3.org/2005/Atom"><entry><title>Owls</title>{authors}</entry>'
    assert read("a.atom", f"{feed}</feed>".encode()).documents[0].authors == "A Lind; B Roe"


def test_the_final_decision_counts_and_the_other_column_is_named():
    contents = read("a.csv", b"title,Decision,Final decision\nOwls,exclude,include\n")
    assert contents.labels == [Decision.RELEVANT]
    assert "not of 'Decision'" in " ".join(contents.notes)
    twins = read("a.csv", b"title,Decision,Decision\nOwls,exclude,include\n")
    assert "not of 'Decision_3'" in " ".join(twins.notes)


def test_stacked_tables_with_other_columns_are_refused_at_the_second_header():
    with pytest.raises(TartuiError, match="line 3: a second header"):
        read(
            "a.csv", b"Title,Abstract,Year\nOwls,Hunt,2020\nAuthors,Title,Abstract\nA,Newts,Swim\n"
        )


def test_a_mailbox_may_be_named_like_one_mail():
    mail = "From a Mon Jan  1 10:00:00 2024\nFrom: a\nSubject: {0}\n\n{1}\n\n"
    assert pairs(read("a.eml", "".join(mail.format(*pair) for pair in PAIRS).encode())) == PAIRS


def test_a_saved_page_of_results_is_not_taken_for_one_document():
    result = "<div><h3>{}</h3><p>Lind A. Fauna 2020</p><p><i>Abstract:</i> {}</p></div>"
    page = f"<html><body>{''.join(result.format(*pair) for pair in PAIRS)}</body></html>"
    with pytest.raises(TartuiError, match=r"many records.*RIS"):
        read("a.html", page.encode())


@pytest.mark.parametrize("name", ["a.txt", "a.dat", "a.csv"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_concordance_load_file_is_read(name, encoding):
    rows = "".join("þ{}þ\x14þ{}þ\r\n".format(*row) for row in [("Title", "Text"), *PAIRS])
    documents = read(name, rows.encode(encoding)).documents
    assert [(document.title, document.text) for document in documents] == list(PAIRS)


RIS = "TY  - JOUR\nTI  - Owls\nAB  - They hunt.\nER  - \n"
MEDLINE = "PMID- 7\nTI  - Newts\nAB  - They swim.\nLA  - eng\n"


@pytest.mark.parametrize("joined", [RIS + MEDLINE, MEDLINE + RIS, RIS + "%0 Book\n%T Moles\n"])
def test_two_formats_in_one_file_are_refused(joined):
    with pytest.raises(TartuiError, match="line 5: records in another format"):
        read("a.txt", joined.encode())


@pytest.mark.parametrize("rest", ["", "\n" + RIS])
def test_another_format_does_not_fuse_into_a_record_that_lacks_its_end(rest):
    with pytest.raises(TartuiError, match="line 4: records in another format"):
        read("a.txt", (RIS.removesuffix("ER  - \n") + MEDLINE + rest).encode())


def test_a_record_may_quote_another_format():
    quoting = RIS.replace("ER  -", "N1  - From PubMed:\nPMID- 7\nER  -")
    assert pairs(read("a.ris", quoting.encode())) == [("Owls", "They hunt.")]
