import numpy as np
import pytest
from conftest import SAMPLES, write_csv

from tartui.simulate.classify import figures, split
from tartui.simulate.monitor import average_precision_at
from tartui.simulate.news import Question

NEWS = SAMPLES / "news.csv"


def test_average_precision_counts_what_is_missed():
    ranked = np.array([1, 0, 1, 0, 1], bool)
    assert average_precision_at(ranked, 3, 5) == pytest.approx((1 + 2 / 3 + 3 / 5) / 3)
    assert average_precision_at(ranked, 3, 4) == pytest.approx((1 + 2 / 3) / 3)
    assert average_precision_at(np.ones(5, bool), 9, 5) == 1


def test_figures_and_splits():
    called, truth = np.array([1, 1, 1, 0], bool), np.array([1, 0, 0, 1], bool)
    assert figures(called, truth) == pytest.approx({"precision": 1 / 3, "recall": 0.5, "f1": 0.4})
    rows = np.arange(100)
    training, test = split(Question("t", rows < 20, rows >= 80, ""), 10, 0)
    assert (len(training), int((training < 20).sum())) == (8, 2)
    assert sorted([*training, *test]) == list(range(80))


def test_classify_reports_each_method_and_share(tartui):
    arguments = ["simulate", "classify", NEWS, "--query", "hygiene", "--splits", 2]
    result = tartui(*arguments, "--percent", 50, "--percent", 20, "--json").json
    assert len(result["runs"]) == 5 * 2 * 2
    assert {row["precision"] for row in result["summary"] if row["ranker"] == "keywords"} == {1}
    assert "tsvm-meta" in tartui(*arguments, "--percent", 50).out
    assert "no article has 'tea'" in tartui(*arguments, "--relevant", "tea").err


def test_monitoring_learns_from_earlier_days_only(tartui):
    def days(last_day_topics):
        rows = [("title", "text", "date", "topics")]
        for day, topics in ((3, last_day_topics), (1, "ab"), (2, "ab")):
            for word, topic in zip(("coffee beans", "steel mills"), topics, strict=True):
                rows += [(word, f"{word} report {day}", f"{day} March 2025", f"topic-{topic}")] * 2
        arguments = ["--relevant", "topic-a", "--examples", 2, "--ranker", "news", "--json"]
        return tartui("simulate", "monitor", write_csv("d.csv", rows), *arguments).json["days"]

    assert [(day["day"], day["ap"]) for day in days("ab")] == [("2025-03-02", 1), ("2025-03-03", 1)]
    assert [day["ap"] for day in days("ba")] == pytest.approx([1, (1 / 3 + 2 / 4) / 2])


def test_monitor_compares_rankers(tartui):
    result = tartui("simulate", "monitor", NEWS, "--examples", 3, "--top", 5, "--json").json
    assert [test["ranker"] for test in result["tests"]] == [
        "default", "nb", "3c-svm", "rank-svm", "foodsis",
    ]  # fmt: skip
    assert all(row["days"] == 6 and len(row["trend"]) == 4 for row in result["summary"])
    assert "MAP by quarter" in tartui("simulate", "monitor", NEWS, "--query", "recall").out
    assert "Lower --examples" in tartui("simulate", "monitor", NEWS, "--examples", 99).err
