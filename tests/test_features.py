from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.feature_extraction.text import TfidfVectorizer

from tartui.features import matrices
from tartui.features.collection import Features
from tartui.features.corpus import stemmed, tokenise
from tartui.features.latent import topic_basis
from tartui.features.query import bm25
from tartui.features.words import terms_in


def features_of(*texts):
    return Features(lambda: tokenise(("", text) for text in texts), [0] * len(texts))


TEXT = st.text("aB é-肺癌がд1’,", max_size=20)


@given(st.lists(st.tuples(TEXT, TEXT), max_size=4))
def test_the_fast_tokeniser_agrees_with_the_plain_one(documents):
    corpus = stemmed(tokenise(documents))
    for number, part in enumerate(part for document in documents for part in document):
        tokens = corpus.tokens[corpus.bounds[number] : corpus.bounds[number + 1]]
        assert [corpus.terms[token] for token in tokens] == terms_in(part)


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
    assert np.linalg.norm(weights @ topic_basis(weights, 10)) > 0.98 * np.linalg.norm(exact)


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
    return review.retrain().scores


def test_reopening_builds_no_features(review, reviews, monkeypatch):
    scores = trained(review)
    monkeypatch.setattr("tartui.review.live.tokenise", None)
    monkeypatch.setattr("tartui.features.collection.matrices", None)
    assert trained(reviews()) == pytest.approx(scores)


def test_a_damaged_cache_is_rebuilt(review, reviews):
    scores = trained(review)
    for number, file in enumerate(sorted(Path("p.tartui.cache").iterdir())):
        content = bytearray(file.read_bytes())
        content[len(content) // 2] ^= 0xFF
        file.write_bytes(content[: None if number % 2 else 100])
    assert trained(reviews()) == pytest.approx(scores)


def test_added_documents_make_the_cache_stale(review, reviews):
    trained(review)
    Path("more.csv").write_text("title\nOne more\n")
    assert len(trained(reviews("more.csv"))) == 161
