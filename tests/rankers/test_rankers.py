from dataclasses import replace
from itertools import islice

import numpy as np
import pytest
from scipy import sparse
from sklearn.metrics import roc_auc_score
from sklearn.semi_supervised import LabelSpreading as ReferenceSpreading
from sklearn.svm import LinearSVC

from tartui.features.collection import Features
from tartui.features.corpus import tokenise
from tartui.model.errors import TartuiError
from tartui.rankers import ridge
from tartui.rankers.base import Evidence
from tartui.rankers.bmi import bmi_rows, train_pairs
from tartui.rankers.hinge import HingeSolver
from tartui.rankers.likeness import LikenessToFinds
from tartui.rankers.rank_svm import preferences, train_preferences
from tartui.rankers.registry import RANKERS, make_ranker, with_parameters
from tartui.rankers.semi_supervised.label_spreading import spread
from tartui.rankers.semi_supervised.mean_s3vm import fit_known_means, separate_means
from tartui.rankers.semi_supervised.mixture import em_steps
from tartui.rankers.semi_supervised.three_class_svm import three_classes
from tartui.rankers.semi_supervised.tsvm import transduce
from tartui.review.loop import Loop
from tartui.review.strategy import Balance, Strategy


def evidence_for(truth, rows, **more):
    rows = np.asarray(rows, int)
    unread = np.setdiff1d(np.arange(len(truth)), rows)
    return Evidence(rows, truth[rows], np.arange(len(rows)) // 10, unread, **more)


@pytest.fixture(scope="module")
def evidence(screening):
    return evidence_for(screening.truth(), range(70), keywords="reminder, appointment")


@pytest.fixture(scope="module")
def subjects():
    """Synthetic documents on six subjects, half in shared words. One subject is relevant."""
    rng = np.random.default_rng(0)
    texts = [
        " ".join(f"s{rng.choice([row % 6, 9])}w{rng.integers(40)}" for _ in range(40))
        for row in range(300)
    ]
    return Features(lambda: tokenise(("", t) for t in texts), [0] * 300), np.arange(300) % 6 == 0


def scores_of(spec, screening, evidence):
    return make_ranker(spec).fit(screening.features, evidence).scores


VARIANTS = ["label-spreading:kernel=rbf", "em-subtopics:anneal=yes", "nb:alpha=1,input=counts"]


@pytest.mark.parametrize("balance", Balance)
@pytest.mark.parametrize("spec", [*sorted(set(RANKERS) - {"random", "semantic"}), *VARIANTS])
def test_every_ranker_puts_the_relevant_first(subjects, spec, balance):
    features, truth = subjects
    seen = evidence_for(truth, range(60), keywords="s0w1, s0w2, s0w3, s0w4, s0w5, s0w6")
    scores = (
        Loop(features, Strategy(spec, balance=balance), lambda _: ["s"] * 300).rank(seen).scores
    )
    floor = 0.6 if spec == "pairs-nb" else 0.9  # these texts have no word order to learn from
    assert roc_auc_score(truth[60:], scores[60:]) > floor


@pytest.mark.parametrize("texts", [["only one"], ["", "", ""], ["same"] * 3, ["a cat", "", "肺癌"]])
@pytest.mark.parametrize("name", sorted(set(RANKERS) - {"semantic"}))
def test_every_ranker_copes_with_next_to_nothing(name, texts):
    features = Features(lambda: tokenise(("", text) for text in texts), [0] * len(texts))
    loop = Loop(features, Strategy(name), lambda _: ["s"] * len(texts))
    for labels in ([], [1], [0], [1, 0], [1, 1, 1], [0, 0, 0], [0, 1, 0]):
        truth = np.array([*labels, 0, 0, 0][: len(texts)], bool)
        for keywords in ("", "cat"):
            seen = evidence_for(truth, range(min(len(labels), len(texts))), keywords=keywords)
            ranking = loop.rank(seen)
            assert np.isfinite(ranking.scores).sum() == len(texts)
            assert set(ranking.strongest_terms(features)) <= set(features.stems.terms)


def test_ridge_matches_the_direct_solution_as_labels_come_and_go():
    rng = np.random.default_rng(0)
    x, z = rng.random((12, 6), np.float32), rng.random((12, 2), np.float32)
    solver = ridge.DualRidge(sparse.csr_matrix(x), z, 1e-6)
    solver.emphasis[2] = 4
    both = np.hstack([x * [1, 1, 2, 1, 1, 1], z])
    for rows in map(np.array, ([0, 1], [0, 1, 2], [0, 1, 2, 5, 7], [0, 1], [0, 9, 2, 5])):
        y, penalty = np.where(rows % 2, 1.0, -1.0), 1 + rng.random(len(rows))
        weighted = both[rows].T / penalty
        primal = np.linalg.solve(weighted @ both[rows] + np.eye(8), weighted @ y)
        assert solver.fit(rows, y, penalty)[0] == pytest.approx(both @ primal, abs=1e-4)


def solver_with(*others):
    solver = HingeSolver(sparse.csr_matrix([(1.0, 0), (-1, 0), *others]))
    solver.assign(slice(2), np.array([1, -1]), 1.0)
    solver.solve(100)
    return solver


def test_worked_examples_of_the_svm_family():
    unlabelled = (0.8, 1), (0.3, -1)
    assert transduce(solver_with(*unlabelled), 2, 0.5, [0.5]) == pytest.approx([1, 0.5], abs=0.01)
    assert three_classes(solver_with(*unlabelled), 2, 0.1, [0.5]) == pytest.approx(
        [1, 0.2], abs=0.01
    )
    solver = solver_with((1, 1))
    solver.make_neutral(slice(2, 3), 0.5, 0.1)
    solver.solve(100)
    assert solver.weights == pytest.approx([1, -0.5], abs=0.01)
    for cost, weight in ((1, 0.5), (0.1, 0.1)):
        learned = train_preferences(sparse.csr_matrix([[1.0, -1]]), cost)
        assert learned == pytest.approx([weight, -weight], abs=0.01)


def test_3c_svm_keeps_the_supervised_model_when_it_collapses():
    assert three_classes(solver_with((0.1, 1), (-0.9, 0)), 2, 0.1, [0.5]) is None


def test_the_hinge_solver_agrees_with_liblinear(screening):
    rows, signs = screening.features.tfidf, np.where(screening.truth(), 1, -1)
    solver = HingeSolver(rows)
    solver.assign(slice(None), signs, 1.0)
    solver.solve(300, 1e-6)
    reference = LinearSVC(loss="hinge", fit_intercept=False, tol=1e-6).fit(rows, signs)
    assert solver.weights == pytest.approx(reference.coef_[0], abs=0.005)


def lowest_on_a_grid(objective):
    axis = np.linspace(-2, 2, 401)
    points = np.array(np.meshgrid(axis, axis)).reshape(2, -1)
    return points[:, objective(points).argmin()]


def test_mean_s3vm_minimises_both_of_its_objectives():
    unread, guesses = np.array([(0.8, 1), (0.3, -1), (-2, 3)]), np.array([1, -1, 1])

    def supervised(w):
        return (w**2).sum(axis=0) / 2 + 2 * np.maximum(0, 1 - w[0])

    def with_margin(w):
        return supervised(w) - 0.5 * np.minimum(unread[0] @ w, -unread[1] @ w)

    def with_known_means(w):
        return supervised(w) + 0.5 * (np.maximum(1, abs(unread @ w)).sum(0) - guesses @ unread @ w)

    labelled = sparse.csr_matrix([(1.0, 0), (-1, 0)])
    found = separate_means(labelled, np.array([1, -1]), np.ones(2), unread[:2], 0.5)
    assert found == pytest.approx(lowest_on_a_grid(with_margin), abs=0.03)
    found = fit_known_means(
        labelled, np.array([1, -1]), np.ones(2), sparse.csr_matrix(unread), guesses, 0.5
    )
    assert found == pytest.approx(lowest_on_a_grid(with_known_means), abs=0.03)


def test_a_universum_goes_to_the_back(screening, evidence):
    sections = ["Sport; local" if row % 9 == 0 else "health" for row in range(160)]
    seen = replace(evidence, columns={"section": sections})
    scores = scores_of("3c-svm:universum=weather|sport", screening, seen)
    assert set(np.argsort(scores)[:18]) == set(range(0, 160, 9))
    with pytest.raises(TartuiError, match="no document has 'arts'"):
        Loop(screening.features, Strategy("3c-svm:universum=arts"), lambda _: sections)


def test_tsvm_meta_keeps_only_sources_that_gave_a_find():
    seen = evidence_for(
        np.arange(6) == 0, [0, 1], columns={"source": ["a", "b", "A", "b", "", "a"]}
    )
    assert make_ranker("tsvm-meta").pool(seen).tolist() == [2, 5]


def test_preferences_stay_within_a_batch():
    relevant, batches = np.array([1, 0, 0, 1, 1, 0], bool), np.array([1, 1, 1, 2, 3, 3])
    pairs = preferences(Evidence(np.arange(6), relevant, batches, np.arange(0)), 100)
    assert sorted(zip(*pairs, strict=True)) == [(0, 1), (0, 2), (3, 5), (4, 5)]


def test_bmi_reaches_what_its_stochastic_steps_approach():
    rng, strength, w = np.random.default_rng(0), 0.05, np.zeros(4)
    rows = rng.random((5, 4)) + np.array([[1], [1], [0], [0], [0]]) * [1, 0, 0, 0]
    for t in range(1, 40_001):
        d = rows[rng.integers(2)] - rows[2 + rng.integers(3)]
        w = (1 - 1 / t) * w + d / (strength * t * (1 + np.exp(w @ d)))
        w *= min(1, strength**-0.5 / np.linalg.norm(w))
    better, worse = np.repeat([0, 1], 3), np.tile([2, 3, 4], 2)
    assert train_pairs(sparse.csr_matrix(rows), better, worse, strength) == pytest.approx(
        w, abs=0.02
    )
    counts = sparse.csr_matrix([[3.0, 1], [0, 1]])
    assert bmi_rows(counts, counts)[0, 0] == pytest.approx((1 + np.log(3)) * np.log(2) / 20)


def test_naive_bayes_and_one_em_step_follow_the_formulas():
    texts = ["aa aa bb", "bb cc", "aa cc cc", "aa bb"]
    features = Features(lambda: tokenise(("", text) for text in texts), [0] * 4)
    x, seen = features.word_counts.toarray(), evidence_for(np.arange(4) == 0, [0, 1])

    def joint(memberships):
        words = 1 + memberships.T @ x
        words /= words.sum(axis=1, keepdims=True)
        classes = (1 + memberships.sum(axis=0)) / (2 + memberships.sum())
        return classes * np.prod(words[None] ** x[:, None], axis=2)

    memberships = np.eye(4, 2)
    first = joint(memberships)
    memberships[2:] = first[2:] / first[2:].sum(axis=1, keepdims=True)
    for spec, expected in (("nb:", first), ("em-nb:iterations=1,", joint(memberships))):
        scores = make_ranker(f"{spec}alpha=1,input=counts").fit(features, seen).scores
        assert scores == pytest.approx(np.log(expected[:, 0] / expected[:, 1]), abs=1e-5)


@pytest.mark.parametrize("alpha", [1, 0.01])
@pytest.mark.parametrize("subtopics", [1, 6])
def test_the_likelihood_of_em_never_falls(screening, subtopics, alpha):
    matrix, relevant = screening.features.tfidf.astype(float), screening.truth()[:30]
    rng = np.random.default_rng(0)
    steps = em_steps(matrix, relevant, rng.uniform(0.5, 1, 160), subtopics, alpha, rng)
    gains = np.diff([posterior for _, posterior in islice(steps, 25)])
    assert gains.min() > -1e-8
    assert gains[0] > 1


def test_spreading_agrees_with_scikit_learn():
    points, labels = np.random.default_rng(0).random((15, 2)), np.array([0, 1, 1, *[-1] * 12])
    reference = ReferenceSpreading(gamma=5, alpha=0.5, max_iter=500, tol=1e-9).fit(points, labels)
    graph = np.exp(-5 * ((points[:, None] - points) ** 2).sum(axis=2)) - np.eye(15)
    ours = spread(sparse.csr_matrix(graph), (labels[:, None] == [0, 1]) * 1.0, 0.5)
    assert ours / ours.sum(axis=1, keepdims=True) == pytest.approx(reference.label_distributions_)


def test_self_training_is_an_svm_with_its_best_guess_added(screening, evidence):
    unread = evidence.unlabelled
    best = unread[scores_of("svm", screening, evidence)[unread].argmax()]
    truth = screening.truth() | (np.arange(160) == best)
    expected = scores_of("svm", screening, evidence_for(truth, [*evidence.rows, best]))
    assert scores_of("self-training", screening, evidence) == pytest.approx(expected)


def test_combitar_switches_at_its_share(screening, evidence):
    seen = replace(evidence, true_total=int(evidence.relevant.sum() * 1.5))
    for switch, expected in ((90, "autotar"), (50, "em-subtopics")):
        scores = scores_of(f"combitar:switch={switch},total=truth", screening, seen)
        assert scores == pytest.approx(scores_of(expected, screening, seen))
    with pytest.raises(TartuiError, match="cannot know"):
        Loop(screening.features, Strategy("combitar:total=truth"), screening.column)


def test_keywords_match_whole_phrases():
    texts = ["food recalls", "recall the food", "salmonella", "nothing"]
    features = Features(lambda: tokenise(("", text) for text in texts), [0] * 4)
    fit = make_ranker("keywords:phrases=food recall|salmonella").fit(
        features, evidence_for(np.zeros(4, bool), [])
    )
    assert (fit.scores > 0).tolist() == [True, False, True, False]


def test_parameters_go_to_the_rankers_that_know_them():
    specs = with_parameters(["SVM", "nb:alpha=1", "random"], ["c=2"])
    assert specs == ["svm:C=2", "nb:alpha=1", "random"]


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("autotra", "Did you mean 'autotar'"),
        ("svm:gamma=1", "Its parameters: C"),
        ("svm:C=-1", "C must be a number"),
        ("svm:C=nan", "C must be a number"),
        ("label-spreading:kernel=x", "knn or rbf"),
    ],
)
def test_bad_specs_say_what_is_allowed(spec, message):
    with pytest.raises(TartuiError, match=message):
        make_ranker(spec)


def test_the_shortlist_follows_a_full_fit_closely_and_yields_to_a_correction(screening):
    truth, features = screening.truth(), screening.features
    quick, exact = make_ranker("default"), make_ranker("default:shortlist=false")
    for count in range(100, 104):
        seen = evidence_for(truth & (np.arange(160) < 100), range(count))
        scores, full = (ranker.fit(features, seen).scores[count:] for ranker in (quick, exact))
    assert 0.995 < np.corrcoef(scores, full)[0, 1] < 1 - 1e-7
    corrected = evidence_for(truth & (np.arange(160) < 50), range(105))
    scores, full = (ranker.fit(features, corrected).scores for ranker in (quick, exact))
    assert scores == pytest.approx(full, abs=0.01)


def test_one_mention_of_a_key_term_outweighs_a_similar_wording():
    rng = np.random.default_rng(0)
    texts = [" ".join(f"w{n}" for n in rng.integers(0, 2000, 30)) for _ in range(600)]
    for row in (*range(8), *range(20, 60)):
        texts[row] += " mine" if row >= 8 else " mine w0 copper" if row % 2 else " copper"
    texts[100] = " ".join([*texts[100:110], "copper"])
    features = Features(lambda: tokenise(("", text) for text in texts), [0] * 600)
    seen = evidence_for(np.arange(600) < 8, range(20))
    default, plain = (
        np.count_nonzero(
            (scores := make_ranker(spec).fit(features, seen).scores)[20:] > scores[100]
        )
        for spec in ("default", "default:likeness=0")
    )
    assert default == 0 < plain


def test_emphasis_goes_to_the_terms_that_mark_the_finds():
    texts = [f"study w{row} {'copper' if row < 6 else 'tin'}" for row in range(60)]
    features = Features(lambda: tokenise(("", text) for text in texts), [0] * 60)
    likeness = LikenessToFinds(features)
    for found, marked in ((range(6), "copper"), (range(6, 12), "tin")):
        likeness.learn(np.array(found), 0.1)
        raised = np.flatnonzero(likeness.emphasis[features.blend.stem_columns] > 1)
        assert [features.stems.terms[stem] for stem in raised] == [marked]


def test_the_criteria_fade_but_still_count_after_eight_finds(subjects):
    features, truth = subjects

    def lift(labelled):
        plain, led = (
            make_ranker("default").fit(
                features, evidence_for(truth, range(labelled), criteria=text)
            )
            for text in ("", "s1w1")
        )
        return np.ptp(led.scores - plain.scores) / np.ptp(plain.scores)

    assert lift(6) > lift(48) > lift(240) > 0
    assert lift(48) > 0.4 * lift(6)
