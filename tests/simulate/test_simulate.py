import csv
import json
from pathlib import Path

import numpy as np
import pytest
from conftest import SAMPLES, SCREENING, write_csv
from platformdirs import user_cache_path
from sklearn.metrics import average_precision_score

from tartui.simulate import grid, metrics
from tartui.simulate.summary import paired_test
from tartui.simulate.tune import CrossValidation, splits


def simulate(tartui, *arguments):
    return tartui("simulate", "review", *arguments, "--json").json


def timeless(runs):
    return [{**run, "seconds": 0} for run in runs]


def test_metric_reference_values():
    a = np.array([*range(1, 100, 2), 1500, 1600])
    assert metrics.wss(a, 2000, 95) == pytest.approx(0.9005)
    assert metrics.wss(a, 2000, 100) == pytest.approx(0.2)
    assert metrics.loss_er(a, 2000, 500) == pytest.approx(0.00147929 + 0.0270516)
    assert [metrics.needed(total, 95) for total in (20, 21, 100)] == [19, 20, 95]
    remainder = np.array([0, 1, 0, 0, 1], bool)
    assert [metrics.two_phase_cost(8, 20, remainder, n, [1] * 4) for n in (8, 9, 10)] == [
        20,
        22,
        25,
    ]
    assert metrics.two_phase_cost(8, 20, remainder, 10, [1000, 100, 10, 1]) == 9223


def test_order_metrics_against_their_definitions():
    labels = np.array([1, 0, 1, 1, 0, 0, 0, 1, 0, 0])
    figures = metrics.order_metrics(np.flatnonzero(labels) + 1, 10, 5)
    best, worst = np.sort(labels)[::-1].cumsum().sum(), np.sort(labels).cumsum().sum()
    assert figures["loss"] == pytest.approx((best - labels.cumsum().sum()) / (best - worst))
    assert figures["average_precision"] == average_precision_score(labels, -np.arange(10))
    assert (figures["time_to_discovery"], figures["recall_at_10"]) == (4, 0.25)
    assert (figures["precision"], figures["recall_at_stop"]) == (0.5, 0.75)


def test_wilcoxon():
    expected = {"higher": 6, "lower": 0, "tied": 1, "p": pytest.approx(2 / 2**6)}
    assert paired_test(range(7), [0] * 7) == expected
    assert paired_test([1, 1], [1, 1])["p"] == 1


def test_a_labelled_file_simulates_with_no_flags(tartui, screening):
    (run,) = simulate(tartui, SCREENING)["runs"]
    truth = dict(zip(screening.ids, screening.truth(), strict=True))
    labels = [truth[document_id] for document_id in run["order"]]
    assert labels[:2] == [True, False]
    assert (sum(labels), len(set(run["order"]))) == (22, len(labels))
    assert run["wss95"] == pytest.approx(0.95 - (np.flatnonzero(labels)[20] + 1) / 160)
    assert run["loss"] < 0.25  # a random order loses 0.5
    assert run["stops"]["knee"] == 160 > run["stops"]["default"]


def test_rankers_share_priors_and_jobs_change_nothing(tartui):
    arguments = [SCREENING, "--ranker", "svm", "--ranker", "self-training", "--seeds", 3]
    result = simulate(tartui, *arguments, "--jobs", 1)
    priors = [tuple(run["order"][:2]) for run in result["runs"]]
    assert priors[:3] == priors[3:]
    assert len(set(priors)) == 3
    assert [(c["ranker"], c["baseline"]) for c in result["comparisons"]] == [
        ("self-training", "svm")
    ]
    assert timeless(simulate(tartui, *arguments, "--jobs", 2)["runs"]) == timeless(result["runs"])


def test_seeds_that_only_repeat_a_run_are_no_evidence(tartui):
    start = ["--prior", 1, "--prior", 2, "--query", "reminder", "--seeds", 8, "--jobs", 1]
    result = simulate(tartui, SCREENING, "--ranker", "default", "--ranker", "keywords", *start)
    assert len({tuple(run["order"]) for run in result["runs"]}) == 2
    (test,) = result["comparisons"]
    assert (test["higher"] + test["lower"] + test["tied"], test["p"]) == (1, 1)


def test_an_interrupted_grid_resumes(tartui, monkeypatch):
    arguments, real, seeds = [SCREENING, "--seeds", 4, "--jobs", 1], grid.run_review, []
    whole = simulate(tartui, *arguments)["runs"]

    def interrupted_once(*material):
        seeds.append(material[-1].strategy.seed)
        if seeds == [0, 1, 2]:
            raise KeyboardInterrupt
        return real(*material)

    monkeypatch.setattr(grid, "run_review", interrupted_once)
    assert tartui("simulate", "review", *arguments).code != 0
    assert timeless(simulate(tartui, *arguments)["runs"]) == timeless(whole)
    assert seeds == [0, 1, 2, 2, 3]
    assert not list(user_cache_path("tartui").iterdir())


def test_named_priors_come_first(tartui):
    (run,) = simulate(tartui, SCREENING, "--prior", 9, "--prior", 4)["runs"]
    assert run["order"][:2] == ["9", "4"]
    assert (
        "no document with the id '0'" in tartui("simulate", "review", SCREENING, "--prior", 0).err
    )


def test_reviewer_errors_reach_the_ranker_but_not_the_truth(tartui):
    (careful,), (careless,) = (
        simulate(tartui, SCREENING, "--error-rate", e)["runs"] for e in (0, 0.3)
    )
    assert careless["reviewer_recall"] < careful["reviewer_recall"] == 1
    assert careless["order"][:30] != careful["order"][:30]
    assert len(careless["found_at"]) == 22


def test_a_folder_of_pdfs_with_a_list_of_pages(tartui):
    labels = SAMPLES / "catalog_labels.csv"
    (run,) = simulate(
        tartui, SAMPLES / "catalogs", "--labels", labels, "--query", "general education"
    )["runs"]
    assert (run["dataset"], run["relevant"], run["priors"]) == ("catalogs", 7, [])
    one = SAMPLES / "catalogs" / "placeholder_institute.pdf"
    outcome = tartui("simulate", "review", one, "--labels", labels, "--json")
    assert outcome.json["runs"][0]["relevant"] == 3
    assert "not in this dataset" in outcome.err
    write_csv("bad.csv", [("File", "Page"), ("placeholder_institute.pdf", "99")])
    outcome = tartui("simulate", "review", SAMPLES / "catalogs", "--labels", "bad.csv")
    assert "line 2: placeholder_institute.pdf#99 is not among" in outcome.err


def test_a_list_of_topics_becomes_labels(tartui):
    write_csv("n.csv", [("title", "topics"), ("A", "coffee ship"), ("B", ""), ("C", "cocoa")])
    (run,) = simulate(tartui, "n.csv", "--label-column", "topics", "--relevant", "coffee")["runs"]
    assert (run["relevant"], run["order"][0]) == (1, "1")


@pytest.mark.parametrize(
    ("labels", "cause"),
    [
        ("10 ", "1 unlabelled record (id 3)"),
        ("000", "every record is irrelevant"),
        ("   ", "no labels"),
    ],
)
def test_unusable_labels_are_refused(tartui, labels, cause):
    write_csv("a.csv", [("title", "label"), *(("T", label) for label in labels)])
    outcome = tartui("simulate", "review", "a.csv")
    assert outcome.code == 1
    assert cause in outcome.err


def test_tables_curves_and_files(tartui):
    source = Path("[b]$x^$.csv")
    source.write_bytes(SCREENING.read_bytes())
    outputs = [part for name in ("r.csv", "r.json", "r.png", "r.svg") for part in ("-o", name)]
    rankers = ["--ranker", "default", "--ranker", "random", "--seeds", 2, "--jobs", 1]
    shown = tartui(
        "simulate", "review", source, SCREENING, *rankers, *outputs, "--metric", "all"
    ).out
    assert all(
        part in shown for part in ("[b]$x^$", "±", "Wilcoxon", "loss_er", "all datasets", "100%┤")
    )
    rows = list(csv.DictReader(Path("r.csv").read_text("utf-8-sig").splitlines()))
    runs = json.loads(Path("r.json").read_text(encoding="utf-8"))["runs"]
    assert [float(row["wss95"]) for row in rows] == [run["wss95"] for run in runs]
    assert Path("r.png").read_bytes().startswith(b"\x89PNG")
    assert "<svg" in Path("r.svg").read_text(encoding="utf-8")
    assert "an input" in tartui("simulate", "review", source, "-o", source).err


def test_tuning_folds_are_stratified_and_hide_a_share(screening):
    truth, tested = screening.truth(), []
    for labelled, unlabelled, test in splits(truth, CrossValidation("svm")):
        assert sorted([*labelled, *unlabelled, *test]) == list(range(160))
        assert truth[test].sum() in (4, 5)
        assert len(unlabelled) == 25
        tested += test.tolist()
    assert sorted(tested) == list(range(160))


def test_tuning_picks_the_lowest_log_loss(tartui):
    rankers = ["--ranker", "autotar", "--ranker", "svm", "--ranker", "label-spreading", "--jobs", 1]
    result = tartui("simulate", "tune", SCREENING, *rankers, "--grid", "C=0.001,30", "--json").json
    assert result["searches"][0]["best"] == "autotar:C=30"
    base_rate_loss = -(22 * np.log(22 / 160) + 138 * np.log(138 / 160)) / 160
    for search in result["searches"]:
        losses = [tried["log_loss"] for tried in search["tried"]]
        assert losses[0] == min(losses) < base_rate_loss
    assert "no parameter 'D'" in tartui("simulate", "tune", SCREENING, "--grid", "D=1").err
    assert "too few for 30 folds" in tartui("simulate", "tune", SCREENING, "--folds", 30).err


def test_a_simulation_says_what_combitar_switched_on(tartui):
    rankers = ["--ranker", "combitar", "--ranker", "combitar:total=truth", "--jobs", 1]
    shown = tartui("simulate", "review", SCREENING, *rankers).out
    assert "combitar switches at 50% of an estimate" in shown
    assert "combitar:total=truth switches at 50% of the true" in shown
