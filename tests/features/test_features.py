from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pytest
from conftest import write_csv
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer

from tartui.features import matrices
from tartui.features.collection import Features
from tartui.features.corpus import stemmed, tokenise
from tartui.features.latent import latent_basis, latent_space
from tartui.features.neighbours import nearest_neighbours
from tartui.features.query import bm25
from tartui.features.wording import wording
from tartui.features.words import terms_in
from tartui.model.read_options import ReadOptions
from tartui.review.live import Review
from tartui.review.loop import Loop
from tartui.review.strategy import Strategy
from tartui.simulate.dataset import load_datasets
from tartui.workspace.last_ranking import keep_ranking, last_ranking


def features_of(*texts):
    return Features(lambda: tokenise(("", text) for text in texts), [0] * len(texts))


TEXT = st.lists(st.sampled_from([*"aB é-肺癌がд1’,\0", "longword"]), max_size=20).map("".join)


@given(st.lists(st.tuples(TEXT, TEXT), max_size=4))
def test_the_fast_tokeniser_agrees_with_the_plain_one(documents):
    documents *= 6  # past the first blocks, known chunks come from the table
    with patch("tartui.features.chunks._BLOCK_BYTES", 20):
        corpus, indirect = tokenise(documents, stems=True), stemmed(tokenise(documents))
    assert (corpus.terms, *corpus.tokens) == (indirect.terms, *indirect.tokens)
    for number, part in enumerate(part for document in documents for part in document):
        tokens = corpus.tokens[corpus.bounds[number] : corpus.bounds[number + 1]]
        assert [corpus.terms[token] for token in tokens] == terms_in(part)


def test_more_terms_than_two_bytes_can_number():
    texts = [
        " ".join(f"w{n}" for n in range(start, start + 700)) for start in range(0, 70_000, 700)
    ]
    corpus = tokenise(("", text) for text in texts).followed_by(tokenise([("w69999 new", "w1")]))
    assert corpus.tokens.tolist() == [*range(70_000), 69_999, 70_000, 1]
    assert np.concatenate([block.tokens for block in corpus.blocks(90)])[0] == 63_000
    assert corpus.subset([100, 93]).tokens.tolist() == [69_999, 70_000, 1, *range(65_100, 65_800)]


def test_a_word_may_occur_more_often_than_a_byte_can_count():
    blend = features_of("fox " * 300 + "cub", "fox cub").blend
    fox, cub = (blend.matrix[0].toarray()[0] / blend.weights)[blend.stem_columns]
    assert fox / cub == pytest.approx(1 + np.log(300))


def test_tfidf_is_scikit_learns():
    texts = ["the cat sat on the mat", "the dog sat", "a cat and a dog and a dog"]
    ours = features_of(*texts).tfidf
    theirs = TfidfVectorizer(sublinear_tf=True).fit_transform(texts)
    assert (ours @ ours.T).toarray() == pytest.approx((theirs @ theirs.T).toarray(), abs=1e-6)


def test_pairs_do_not_cross_from_title_to_text_or_between_documents():
    corpus = tokenise([("red", "fox red"), ("fox", "red fox"), ("red fox", "")])
    counts = matrices.pair_counts(corpus, matrices.repeated_pairs(corpus))
    assert counts.toarray().tolist() == [[0], [1], [1]]


def test_topics_capture_what_the_exact_decomposition_does(screening):
    weights = matrices.tfidf(screening.features.stem_counts)
    exact = np.linalg.svd(weights.toarray(), compute_uv=False)[:10]
    assert np.linalg.norm(weights @ latent_basis(weights, 10)) > 0.98 * np.linalg.norm(exact)


@given(st.lists(st.lists(st.integers(0, 3), min_size=5, max_size=5), min_size=1, max_size=8))
def test_few_neighbours_have_their_exact_similarities(rows):
    dense = np.array(rows, np.float32)
    weights, expected = sparse.csr_matrix(dense), dense @ dense.T * (1 - np.eye(len(dense)))
    frequency = matrices.document_frequency(weights)
    for first in (0, len(rows) // 2):
        found = nearest_neighbours(weights, len(rows), frequency, np.ones(5, np.float32), first)
        assert found.toarray().tolist() == expected[first:].tolist()


def test_neighbours_are_similar_others():
    graph = features_of("red fox", "blue whale", "red fox cub", "blue whale calf", "x").neighbours
    assert graph.toarray().round(3)[:, :4].tolist() == [*np.eye(4)[[2, 3, 0, 1]].tolist(), [0] * 4]


@pytest.mark.parametrize(
    ("query", "best"),
    [
        ("早期筛查", 0),
        ("糖尿病", 1),
        ("ภาษาไทย", 2),
        ("ДИАБЕТА", 3),
        ("الربو", 4),
        ("भारत", 5),
        ("naive", 6),
    ],
)
def test_any_script_ranks(query, best):
    features = features_of(
        "肺癌的早期筛查", "これは糖尿病の研究です", "การเรียนภาษาไทยในโรงเรียน", "Лечение диабета",
        "علاج الربو", "भारत में शिक्षा", "Naïve models",
    )  # fmt: skip
    assert np.flatnonzero(bm25(features, query)).tolist() == [best]


def test_a_phrase_outranks_its_scattered_words():
    scores = bm25(
        features_of("education is general", "general education", "x"), "general education"
    )
    assert scores[1] > scores[0] > scores[2] == 0


def trained(review):
    review.decide(0, "relevant")
    return review.ranking().scores


def test_reopening_builds_no_features(review, reviews, monkeypatch):
    monkeypatch.setattr("tartui.features.collection._COUNTS_KEPT_FROM", 100)
    scores = trained(review)
    for builder in ("collection.tokenise", "counts.matrices", "collection.latent_space"):
        monkeypatch.setattr(f"tartui.features.{builder}", None)
    assert trained(reviews()) == pytest.approx(scores)


def test_a_damaged_cache_is_rebuilt(review, reviews):
    scores = trained(review)
    for number, file in enumerate(sorted(Path("p.tartui.cache").glob("*.mapped"))):
        content = bytearray(file.read_bytes())
        content[len(content) // 2] ^= 0xFF
        file.write_bytes(content[: None if number % 2 else 100])
    assert trained(reviews()) == pytest.approx(scores)


def test_added_documents_make_the_cache_stale(review, reviews):
    trained(review)
    Path("more.csv").write_text("title\nOne more\n", encoding="utf-8")
    assert len(trained(reviews("more.csv"))) == 161


@pytest.mark.parametrize("counts_from", [100, 1000])
def test_a_large_collections_features_are_extended(
    review, reviews, monkeypatch, screening, counts_from
):
    monkeypatch.setattr("tartui.features.collection._COUNTS_KEPT_FROM", counts_from)
    monkeypatch.setattr("tartui.features.collection.LARGE", 100)
    trained(review)
    twin = screening.documents[0]
    write_csv("more.csv", [("title", "text"), ("Zebras", twin.text), ("Zebras graze", "")])
    grown = reviews("more.csv")
    fresh = stemmed(tokenise(grown.project.texts(162)))
    monkeypatch.setattr(Features, "watched", None)
    assert np.argsort(-trained(grown))[:2].tolist() in ([0, 160], [160, 0])
    features = grown.features
    assert (features.stems.terms, *features.stems.tokens) == (fresh.terms, *fresh.tokens)
    assert (len(features.blend.pairs) == len(review.features.blend.pairs)) == (counts_from == 100)
    assert features.neighbours[160].argmax() == 0
    assert features.neighbours[161].argmax() == 160  # by a word that the cache did not know
    assert features.directions[160] @ features.directions[0] > 0.9


@pytest.mark.parametrize(("terms", "kept"), [(20, True), (60, False)])
def test_a_latent_basis_serves_added_documents_unless_it_is_larger_than_theirs(terms, kept):
    rows, columns = sparse.random(50, terms, 0.5, "csr", np.float32, 0), np.arange(terms)
    earlier = latent_space(rows[:40], columns, 5)
    grown = latent_space(rows, columns, 5, earlier).vectors
    expected = earlier.project(rows) if kept else latent_space(rows, columns, 5).vectors
    assert bool(len(earlier.basis)) == kept and grown == pytest.approx(expected, abs=1e-6)


def test_the_blend_is_a_sum_of_two_cosines(screening):
    stems = screening.features.stems
    pairs = matrices.pair_counts(stems, matrices.repeated_pairs(stems))
    lengths = np.array([min(len(term.encode()), 12) for term in stems.terms]) ** 0.4
    first, second = matrices.pair_terms(matrices.repeated_pairs(stems))

    def rows(counts, rarity, factors):
        weights = matrices.smooth_idf(counts) ** rarity * factors
        return matrices.unit_rows(matrices.log_weighted(counts, weights))

    both = sparse.hstack([matrices.term_counts(stems), pairs], format="csr")
    text = rows(both, 0.65, np.append(lengths, 1.2 * np.sqrt(lengths[first] * lengths[second])))
    title = rows(matrices.term_counts(stems, stems.title_mask()), 1, lengths)
    blend, expected = screening.features.blend.matrix, 0.65 * text @ text.T + 0.22 * title @ title.T
    assert (blend @ blend.T).toarray() == pytest.approx(expected.toarray(), abs=1e-5)


def test_the_size_of_the_blocks_changes_nothing(screening, monkeypatch):
    whole = screening.features
    expected = [whole.blend.matrix, whole.neighbours, whole.stem_counts]
    for name in ("corpus._BLOCK_TOKENS", "matrices._BLOCK", "blend._BLOCK", "neighbours._BLOCK"):
        monkeypatch.setattr(f"tartui.features.{name}", 500)
    monkeypatch.setattr(matrices, "_SHARED_PRODUCT", 500)
    weights = whole.blend.weights
    assert (matrices.product(expected[0], weights) == expected[0] @ weights).all()
    cut = Features(lambda: whole.words, whole.pages)
    for one, other in zip(
        [cut.blend.matrix, cut.neighbours, cut.stem_counts], expected, strict=True
    ):
        assert abs(one - other).max() < 1e-6


@given(st.lists(st.lists(st.integers(0, 3), min_size=6, max_size=6), min_size=1, max_size=5))
def test_the_strongest_in_each_row_are_kept(rows):
    dense = np.array(rows, np.float32)
    places = np.argsort(np.argsort(-dense, kind="stable"))
    kept = matrices.strongest_in_rows(sparse.csr_matrix(dense), 2)
    assert kept.toarray().tolist() == (dense * (places < 2)).tolist()


def test_a_large_project_reopens_on_its_last_ranking(review, reviews, monkeypatch):
    monkeypatch.setattr("tartui.workspace.last_ranking.LARGE", 100)
    scores = trained(review)
    keep_ranking(review)
    assert last_ranking(reviews()).scores.tolist() == scores.tolist()
    assert last_ranking(reviews(reviewer="other")) is None
    review.decide(1, "irrelevant")
    assert last_ranking(reviews()) is None


def test_a_large_review_opens_on_its_matches_before_the_slow_features(review, monkeypatch):
    monkeypatch.setattr("tartui.review.loop.LARGE", 100)
    monkeypatch.setattr("tartui.review.loop._MATCHES_TO_START", 5)
    features, none = review.features, np.zeros(0, int)
    loop = Loop(features, Strategy(), list)

    def order(query):
        evidence = loop.evidence(none, none > 0, none, np.arange(160), query)
        return loop.rank(replace(evidence, hurried=True)).order.tolist()

    matches = np.count_nonzero(bm25(features, "reminders"))
    first = order("reminders")
    assert 5 <= matches < 150 and not features.has("blend")
    later = order("reminders")
    assert features.has("latent") and first[:matches] == later[:matches] and first != later


def test_building_features_reports_its_progress(review):
    heard = []
    trained(Review(review.project, on_step=lambda *news: heard.append(news)))
    assert heard[0] == ("Indexing", 0, 160)


@pytest.mark.parametrize(
    ("name", "record"),
    [
        ("a.ris", "TY  - JOUR\nTI  - {1}\nKW  - Humans\nKW  - {2}\nER  - \n\n"),
        ("a.nbib", "PMID- {0}\nTI  - {1}\nMH  - Humans\nMH  - *{2}/therapy\n\n"),
    ],
)
def test_keywords_and_subject_headings_rank_a_record(reviews, name, record):
    records = [("Owls", "Asthma"), ("Pike", "Gout"), ("Newts", "Acne"), ("Moles", "Asthma")]
    text = "".join(record.format(number, *each) for number, each in enumerate(records, 1))
    Path(name).write_text(text, encoding="utf-8")
    review = reviews(name)
    review.decide(1, "irrelevant")
    scores = trained(review)
    assert scores[3] > scores[2] + 0.05
    (dataset,) = load_datasets([Path(name)], ReadOptions())
    assert dataset.features.stems.terms == review.features.stems.terms


def test_keywords_give_no_decision_away_and_are_no_abstract():
    keywords = "Gout; Included; ASReview_relevant; tartui:relevant; my tag"
    assert wording("Title", "", keywords) == ("Title\nGout", "")
    assert wording("Title", "word " * 50, keywords) == ("Title", "word " * 50 + "\nGout")
