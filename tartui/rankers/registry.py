"""The rankers by name."""

from collections.abc import Mapping, Sequence
from typing import Any

from tartui.features.embeddings import DEFAULT_MODEL, model_files
from tartui.model.specs import Registry
from tartui.rankers.base import Ranker
from tartui.rankers.bmi import Bmi
from tartui.rankers.default import DefaultRanker
from tartui.rankers.fixed import Keywords, Random
from tartui.rankers.linear import AutoTar, NaiveBayes, Svm
from tartui.rankers.news import News
from tartui.rankers.pairs_nb import PairsNaiveBayes
from tartui.rankers.rank_svm import RankSvm
from tartui.rankers.semantic import Semantic
from tartui.rankers.semi_supervised.combitar import CombiTar
from tartui.rankers.semi_supervised.em_nb import EmNaiveBayes, EmSubtopics
from tartui.rankers.semi_supervised.label_spreading import LabelSpreading
from tartui.rankers.semi_supervised.mean_s3vm import MeanS3vm
from tartui.rankers.semi_supervised.self_training import SelfTraining
from tartui.rankers.semi_supervised.three_class_svm import FoodSis, ThreeClassSvm
from tartui.rankers.semi_supervised.tsvm import Tsvm, TsvmMeta

RANKERS = Registry("ranker", {
    "default": DefaultRanker,
    "autotar": AutoTar,
    "nb": NaiveBayes,
    "pairs-nb": PairsNaiveBayes,
    "svm": Svm,
    "bmi": Bmi,
    "keywords": Keywords,
    "random": Random,
    "em-nb": EmNaiveBayes,
    "em-subtopics": EmSubtopics,
    "self-training": SelfTraining,
    "label-spreading": LabelSpreading,
    "combitar": CombiTar,
    "mean-s3vm": MeanS3vm,
    "tsvm": Tsvm,
    "tsvm-meta": TsvmMeta,
    "3c-svm": ThreeClassSvm,
    "rank-svm": RankSvm,
    "foodsis": FoodSis,
    "semantic": Semantic,
    "news": News,
})  # fmt: skip


def with_parameters(specs: Sequence[str], settings: Sequence[str] = ()) -> list[str]:
    """Checked specs in their usual spelling, each with the `KEY=VALUE` settings that it knows."""
    parsed = [RANKERS.parse(spec) for spec in specs]
    taken: dict[str, list[str]] = {name: [] for name, _ in parsed}
    for setting in settings:
        key = setting.partition("=")[0]
        takers = [name for name in taken if RANKERS.find_parameter(name, key)]
        for name in takers or taken:  # without a taker, checking it raises
            taken[name].append(setting)
    spelled = (
        _spelled(name, values | RANKERS.checked(name, taken[name])) for name, values in parsed
    )
    return list(dict.fromkeys(spelled))


def _spelled(name: str, values: Mapping[str, Any]) -> str:
    settings = ",".join(
        f"{key}={value:.10g}" if isinstance(value, float) else f"{key}={value}"
        for key, value in values.items()
    )
    return f"{name}:{settings}" if settings else name


def describe_ranker(name: str) -> dict[str, Any]:
    parameters = {
        key: {"default": field.default, "meaning": field.metadata["meaning"]}
        for key, field in RANKERS.parameters(name).items()
    }
    summary, twin = RANKERS[name].summary, RANKERS[name].twin or None
    return {"name": name, "summary": summary, "twin": twin, "parameters": parameters}


def download_model(spec: str) -> dict[str, str]:
    """Fetch the semantic ranker's model, or the one that the spec names."""
    model = RANKERS.parse(spec)[1].get("model", DEFAULT_MODEL)
    return {"model": model, "folder": str(model_files(model, download=True)[0].parent)}


def make_ranker(spec: str) -> Ranker:
    name, values = RANKERS.parse(spec)
    ranker: Ranker = RANKERS[name](**values)
    return ranker
