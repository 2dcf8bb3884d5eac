"""The stopping rules by name, and `name:parameter=value,...` to a rule."""

from dataclasses import Field, fields
from typing import Any, get_args

from tartui.errors import TartuiError
from tartui.stopping.autostop import ConservativeAutoStop, OptimisticAutoStop
from tartui.stopping.base import StoppingRule
from tartui.stopping.counting import Consecutive, MarginalPrecision, Rule2399
from tartui.stopping.default import Default
from tartui.stopping.hypergeometric import BiasedUrn, Hypergeometric
from tartui.stopping.knee import Budget, Knee
from tartui.stopping.quant import Quant, QuantCi
from tartui.stopping.scal import Scal
from tartui.stopping.target import Target

RULES: dict[str, Any] = {
    "default": Default,
    "knee": Knee,
    "budget": Budget,
    "hypergeometric": Hypergeometric,
    "biased-urn": BiasedUrn,
    "quant": Quant,
    "quant-ci": QuantCi,
    "marginal-precision": MarginalPrecision,
    "consecutive": Consecutive,
    "2399": Rule2399,
    "target": Target,
    "autostop-conservative": ConservativeAutoStop,
    "autostop-optimistic": OptimisticAutoStop,
    "s-cal": Scal,
}


def rules_of(protocol: str) -> list[str]:
    """Those that judge this protocol's sample; for "", those that judge ranked reading."""
    return [name for name, rule in RULES.items() if rule.protocol == protocol]


def parameters_of(name: str) -> dict[str, "Field[Any]"]:
    return {field.name: field for field in fields(RULES[name]) if field.name != "target"}


def parse_rule(spec: str) -> tuple[str, dict[str, Any]]:
    """The rule's name and its checked parameter values."""
    name, _, settings = (part.strip() for part in spec.lower().partition(":"))
    if name not in RULES:
        raise TartuiError(f"no stopping rule '{name}'. Choose from: {', '.join(RULES)}")
    known = parameters_of(name)
    values: dict[str, Any] = {}
    for setting in filter(str.strip, settings.split(",")):
        key, _, text = (part.strip() for part in setting.partition("="))
        if key not in known:
            listed = ", ".join(known) or "none"
            raise TartuiError(f"rule {name} has no parameter '{key}'. Its parameters: {listed}")
        value = _converted(text, known[key], name)
        if values.setdefault(key, value) != value:
            raise TartuiError(f"rule {name}: '{key}' was given two values, and takes only one")
    return name, values


def usual_spelling(spec: str) -> str:
    name, values = parse_rule(spec)
    return f"{name}:{','.join(f'{key}={value}' for key, value in values.items())}".rstrip(":")


def make_rule(spec: str, recall: float) -> StoppingRule:
    name, values = parse_rule(spec)
    if any(field.name == "target" for field in fields(RULES[name])):
        values["target"] = recall
    rule: StoppingRule = RULES[name](**values)
    return rule


def _converted(text: str, parameter: "Field[Any]", rule: str) -> Any:
    if choices := get_args(parameter.type):
        wanted = " or ".join(choices)
        if text in choices:
            return text
    else:
        kind, (low, high) = type(parameter.default), parameter.metadata["range"]
        wanted = f"a {'whole ' * (kind is int)}number from {low:g} to {high:g}"
        try:
            if low <= (value := kind(text)) <= high:  # type: ignore[misc]
                return value
        except ValueError:
            pass
    raise TartuiError(f"rule {rule}: {parameter.name} must be {wanted}, not '{text}'")
