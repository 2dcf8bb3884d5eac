"""The rankers by name, and `name:parameter=value,...` to a ranker."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import Field, fields
from difflib import get_close_matches
from typing import Any

from tartui.errors import TartuiError
from tartui.rankers.autotar import AutoTar
from tartui.rankers.base import Ranker
from tartui.rankers.bmi import Bmi
from tartui.rankers.combitar import CombiTar
from tartui.rankers.default import Default
from tartui.rankers.em_nb import EmNaiveBayes
from tartui.rankers.em_subtopics import EmSubtopics
from tartui.rankers.foodsis import FoodSis
from tartui.rankers.keywords import Keywords
from tartui.rankers.label_spreading import LabelSpreading
from tartui.rankers.mean_s3vm import MeanS3vm
from tartui.rankers.nb import NaiveBayes
from tartui.rankers.news import News
from tartui.rankers.pairs_nb import PairsNaiveBayes
from tartui.rankers.random import Random
from tartui.rankers.rank_svm import RankSvm
from tartui.rankers.self_training import SelfTraining
from tartui.rankers.semantic import Semantic
from tartui.rankers.svm import Svm
from tartui.rankers.three_class_svm import ThreeClassSvm
from tartui.rankers.tsvm import Tsvm
from tartui.rankers.tsvm_meta import TsvmMeta

RANKERS: dict[str, Any] = {
    "default": Default,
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
}

_BOOLEANS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


def parameters_of(name: str) -> dict[str, "Field[Any]"]:
    return {parameter.name: parameter for parameter in fields(RANKERS[name]) if parameter.init}


def parse_spec(spec: str) -> tuple[str, dict[str, Any]]:
    """The ranker's name and its checked parameter values."""
    name, _, settings = spec.partition(":")
    name = name.strip().lower()
    if name not in RANKERS:
        close = get_close_matches(name, RANKERS, 1)
        hint = f"Did you mean '{close[0]}'?" if close else f"Choose from: {', '.join(RANKERS)}"
        raise TartuiError(f"no ranker '{name}'. {hint}")
    values: dict[str, Any] = {}
    for setting in filter(str.strip, re.split(r",(?=\s*\w+\s*=)", settings)):
        key, _, text = (part.strip() for part in setting.partition("="))
        parameter = find_parameter(name, key)
        if parameter is None:
            known = ", ".join(parameters_of(name)) or "none"
            raise TartuiError(f"ranker {name} has no parameter '{key}'. Its parameters: {known}")
        value = _converted(text, parameter, name)
        if values.setdefault(parameter.name, value) != value:
            raise TartuiError(f"ranker {name}: '{key}' was given two values, and takes only one")
    return name, values


def find_parameter(name: str, key: str) -> "Field[Any] | None":
    return next((p for k, p in parameters_of(name).items() if k.lower() == key.lower()), None)


def format_spec(name: str, values: Mapping[str, Any]) -> str:
    settings = ",".join(
        f"{key}={value:.10g}" if isinstance(value, float) else f"{key}={value}"
        for key, value in values.items()
    )
    return f"{name}:{settings}" if settings else name


def with_parameters(specs: Sequence[str], settings: Sequence[str] = ()) -> list[str]:
    """Checked specs in their usual spelling, each with the `name=value` settings that it knows."""
    parsed = [parse_spec(spec) for spec in specs]
    taken: dict[str, list[str]] = {name: [] for name, _ in parsed}
    for setting in settings:
        key = setting.partition("=")[0].strip()
        takers = [name for name in taken if find_parameter(name, key)]
        for name in takers or taken:  # without a taker, parsing it raises
            taken[name].append(setting)
    for name, values in parsed:
        for setting in taken[name]:
            parse_spec(f"{name}:{setting}")  # alone, one without "=" cannot pass for a value
        values.update(parse_spec(f"{name}:{','.join(taken[name])}")[1])
    return list(dict.fromkeys(format_spec(name, values) for name, values in parsed))


def make_ranker(spec: str) -> Ranker:
    name, values = parse_spec(spec)
    ranker: Ranker = RANKERS[name](**values)
    return ranker


def _converted(text: str, parameter: "Field[Any]", ranker: str) -> Any:
    kind: Any = type(parameter.default)
    low, high = parameter.metadata["range"]
    choices = getattr(parameter.type, "__args__", ())
    value: Any
    if kind is bool:
        value, wanted = _BOOLEANS.get(text.lower()), "true or false"
    elif choices:
        value, wanted = text.lower() if text.lower() in choices else None, " or ".join(choices)
    elif kind is str:
        return text
    else:
        wanted = f"a {'whole ' * (kind is int)}number from {low:g} to {high:g}"
        try:
            value = kind(text) if low <= kind(text) <= high else None
        except ValueError:
            value = None
    if value is None:
        raise TartuiError(f"ranker {ranker}: {parameter.name} must be {wanted}, not '{text}'")
    return value
