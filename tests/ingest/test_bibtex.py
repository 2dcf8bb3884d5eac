"""BibTeX as people type it, and the authors and types of a RIS export."""

from pathlib import Path

import pytest
import rispy
from hypothesis import given
from hypothesis import strategies as st

from tartui.ingest.references.bibtex import read_bibtex
from tartui.ingest.references.latex import without_latex
from tartui.model.document import Document
from tartui.model.errors import TartuiError
from tartui.model.names import names_in_cell
from tartui.model.read_options import ReadOptions
from tartui.output.writers.ris import ris_type

AGENCY = "Centre for Wards and Clinics"


def read(text):
    Path("a.bib").write_text(text, encoding="utf-8")
    return list(read_bibtex(Path("a.bib"), ReadOptions()).documents)


@pytest.mark.parametrize(
    "entry",
    [
        "@article{k,\n title = {Sleep}\n year = 2020\n abstract = {a\n b = {c} d}\n}",
        '@article{k\n title = "Sleep" year = {2020} abstract = "a\n b = {c} d"}',
        "@article{k, year = 2020, (check!)\n title = {Sleep}, abstract = {a b = c d}}",
        "@article{title = {Sleep}, year = 2020, abstract = {a b = c d}}",
        "@article{k,\n % it's {old\n title = {Sleep} % x\n year = 2020, abstract = {a b = c d}}",
        '@string{S="Sl"}\n@article{k, title = s # {ee} # "p", year=2020, abstract = {a b = c d}}',
    ],
)
def test_a_missing_comma_or_a_comment_swallows_no_field(entry):
    for document in read(f"{entry}\n{entry}\n"):
        assert (document.title, document.date, document.text) == ("Sleep", "2020", "a b = c d")


@pytest.mark.parametrize(
    ("written", "plain"),
    [
        (r"{WARD} Version~2.0 by Dr.~Roe", "WARD Version 2.0 by Dr. Roe"),
        (r"~5 mg on days 10~20, a.org/~x", "~5 mg on days 10~20, a.org/~x"),
        (r"``Nudges''---1990--2000", "“Nudges”—1990–2000"),
        (r"{\em In vivo} \textbf{H}$_2$O at 5\,\% \& more", " In vivo H2O at 5\u2009% & more"),
        (r"$10^6$, 10$^{6}$ or 10\textsuperscript{6} $\beta$-cells", "10^6, 10^6 or 10^6 β-cells"),
        (r"Espa\~na, Stra\ss e, na\"\i ve, \(\alpha\)", "España, Straße, naïve, α"),
        (r"hy\-phen\\and\ a\_b \href{http://a.org}{link} \LaTeX{}", "hyphen and a_b link LaTeX"),
        (r"From $5 to $10, 50% & C#, G-->A", "From $5 to $10, 50% & C#, G-->A"),
    ],
)
def test_latex_becomes_text(written, plain):
    assert without_latex(written).split() == plain.split()


@given(st.text('@a{}",=%#\\~$^ \n', max_size=40))
def test_any_entry_is_read_or_refused(text):
    try:
        titles = [d.title for d in read(f"@misc{{x, {text}}}\n@misc{{k, title={{Sleep}}}}")]
    except TartuiError as error:
        pytest.fail(f"the sound entry was lost: {error}")
    assert titles[-1] == "Sleep"


def test_a_named_chapter_is_the_title():
    named, numbered = read(
        "@inbook{a, title={Wards}, chapter={Night shifts}}\n@inbook{b, title={Wards}, chapter=3}"
    )
    assert (named.title, named.source, numbered.title) == ("Night shifts", "Wards", "Wards")


def exported(tartui, name, content):
    Path(name).write_text(content, encoding="utf-8")
    tartui("add", "p", name)
    tartui("export", "p", "-o", "out.ris")
    return rispy.loads(Path("out.ris").read_text(encoding="utf-8-sig"))


def test_names_are_exported_family_name_first(tartui):
    names = r"Ada {\"O}st and Per van der Roe and J.~R. Sun Jr. and Lind AB and 王 某 and others"
    text = f"@book{{a, title={{A}}, author={{{names}}}}}\n"
    text += "@book{b, title={B}, author={{Salt and Light}}}"
    assert [record["authors"] for record in exported(tartui, "a.bib", text)] == [
        ["Öst, Ada", "van der Roe, Per", "Sun, J. R., Jr.", "Lind AB", "王 某"],
        ["Salt and Light"],
    ]


def test_pubmeds_case_report_is_a_journal_article_by_one_organisation(tartui):
    text = f"PMID- 1\nTI  - A fall.\nCN  - {AGENCY}\nPT  - Case Reports\nJT  - Ward Care\n"
    (record,) = exported(tartui, "a.nbib", text)
    assert (record["type_of_reference"], record["authors"]) == ("JOUR", [AGENCY])


@pytest.mark.parametrize(
    "names",
    [
        [AGENCY],
        ["Food and Water Administration"],
        ["Lind, A.", "Roe, P."],
        ["Ada Lind", "Per Roe"],
        ["Lind, Ada", AGENCY, "Roe, P."],
        ["van Roe, Per Erik"],
    ],
)
@pytest.mark.parametrize("separator", [" and ", "; "])
def test_a_tables_authors_are_told_apart(names, separator):
    assert names_in_cell(separator.join(names)) == names


@pytest.mark.parametrize(
    ("named", "kind"),
    [
        ("Case Reports", "JOUR"), ("Book Review", "JOUR"), ("Evidence synthesis", "JOUR"),
        ("techreport", "RPRT"), ("phdthesis", "THES"), ("book-chapter", "CHAP"), ("Book", "BOOK"),
        ("proceedings-article", "CPAPER"), ("Newspaper Article", "NEWS"), ("THES", "THES"),
    ],
)  # fmt: skip
def test_publication_types_become_ris_types(named, kind):
    assert ris_type(Document("", "T", "", source="S", details={"type": named})) == kind
