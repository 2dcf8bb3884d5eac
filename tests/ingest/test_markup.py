import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tartui.ingest.text.markup import html_text, plain_text
from tartui.ingest.text.webpage import page_document

MENTIONS = [
    "<script>", "<style>", "<p>", "<title>", "<!--", "<head>", "<br>", "<i>", "<sub>", "<table>",
    "<iframe>", "<textarea>", "<plaintext>", "<![CDATA[", "<?php", "a<b and c>d", "a<b>c",
    "List<a>", "Set<p>", "Map<K,V>", "p<0.05", "<ann@example.org>", "(<p>)", "R&D;", "&notable;",
    "</p>", "<title> right up to </title>",
    "<b> and </b>", '<a href="x">', "<script>alert(1)</script>", "<!-- note -->",
]  # fmt: skip
WRAPPERS = [
    "{}", "<i>{}</i>", "<b>{}</b>", "<p>{}</p>", "<jats:p>{}</jats:p>", "<title>{}</title>",
    '<span class="x">{}</span>', "<p>{}</p><script>track(1)</script>", "<p>{}</p><!-- advert -->",
]  # fmt: skip
words = st.text("abcxyzé", min_size=1, max_size=5)
sentences = st.builds("The {} {} {}.".format, words, st.sampled_from(MENTIONS), words)


@given(st.lists(st.tuples(st.sampled_from(WRAPPERS), sentences), min_size=1, max_size=5))
def test_markup_goes_and_every_word_stays(parts):
    marked = " ".join(wrapper.format(sentence) for wrapper, sentence in parts)
    assert plain_text(marked).split() == " ".join(sentence for _, sentence in parts).split()


@given(
    st.lists(st.sampled_from([*MENTIONS[:-2], "</i>", "</p>", "<", ">", "<sup>", " ", "\n", "W"]))
)
def test_no_jumble_of_tags_swallows_the_words_between_them(pieces):
    text = "".join(pieces)
    assert plain_text(text).count("W") == text.count("W")


@pytest.mark.parametrize(
    ("marked", "text"),
    [
        ("10<sup>6</sup> cells", "10^6 cells"),
        ("2×10<sup>−3</sup> and x<sup>2</sup>", "2×10^−3 and x^2"),
        ("CO<sub>2</sub> and H<inf>2</inf>O", "CO2 and H2O"),
        ("x<sub>1</sub><sup>2</sup>", "x1^2"),
        ("101<sub>2</sub>", "101 2"),
        ("<sup>18</sup>F, Ca<sup>2+</sup>, 1<sup>st</sup>, A<sup>®</sup>", "18F, Ca2+, 1st, A®"),
        ("<mml:msup><mml:mn>10</mml:mn><mml:mn>6</mml:mn></mml:msup>", "10^6"),
        ("<mfrac><mn>1</mn><mrow><mn>2</mn><mi>n</mi></mrow></mfrac>", "1/2n"),
        ("One.<p>Two<br>three<br/>Four", "One.\nTwo\nthree\nFour"),
        ("<style>p { color: red }</style><p>Shown</p>", "Shown"),
        ('See <img src="/a.gif"> here', "See here"),
        ("<p>The &lt;script&gt; tag</p>", "The <script> tag"),
    ],
)
def test_fragments_and_pages_give_the_same_text(marked, text):
    assert plain_text(marked) == html_text(marked) == text


@pytest.mark.parametrize(
    ("marked", "text"),
    [
        ("Growth of <i>E. co", "Growth of E. co"),
        ("Growth of <i> E. coli </i> cells", "Growth of E. coli cells"),
        ("&lt;i&gt;Aedes&lt;/i&gt; &amp; us", "Aedes & us"),
        ("<p> tags considered harmful", "<p> tags considered harmful"),
        ("<i>All</i> of <script> to </script> runs", "All of <script> to </script> runs"),
    ],
)
def test_tags_that_are_cut_short_spaced_or_escaped(marked, text):
    assert plain_text(marked) == text


def test_many_tags_that_never_end():
    text = "<!--<script><i>" * 20_000 + "last"
    assert re.search("last$", plain_text(text))


def test_a_whole_page_writes_powers_alike():
    sentence = "We grew 10<sup>6</sup> cells in CO<sub>2</sub> and fitted <i>x</i><sup>2</sup>."
    page = f"<html><head><title>Cells</title></head><body><article><p>{sentence * 5}</p></article>"
    assert plain_text(sentence) in page_document(page).text
