"""The stopping rules by name."""

from dataclasses import fields

from tartui.model.specs import Registry
from tartui.model.stage import RecallOf
from tartui.stopping.autostop import ConservativeAutoStop, OptimisticAutoStop
from tartui.stopping.base import StoppingRule
from tartui.stopping.counting import Consecutive, MarginalPrecision, Rule2399
from tartui.stopping.default import DefaultRule
from tartui.stopping.hypergeometric import BiasedUrn, Hypergeometric
from tartui.stopping.knee import Budget, Knee
from tartui.stopping.quant import Quant, QuantCi
from tartui.stopping.scal import Scal
from tartui.stopping.target import Target

RULES = Registry("stopping rule", {
    "default": DefaultRule,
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
})  # fmt: skip


def rules_of(protocol: str) -> list[str]:
    """Those that judge this protocol's sample; for "", those that judge ranked reading."""
    return [name for name, rule in RULES.items() if rule.protocol == protocol]


def usual_spelling(spec: str) -> str:
    name, values = RULES.parse(spec)
    return f"{name}:{','.join(f'{key}={value}' for key, value in values.items())}".rstrip(":")


def make_rule(spec: str, recall: float, recall_of: RecallOf = RecallOf.SCREENED) -> StoppingRule:
    name, values = RULES.parse(spec)
    aim = {"target": recall, "recall_of": recall_of}
    values |= {field.name: aim[field.name] for field in fields(RULES[name]) if field.name in aim}
    rule: StoppingRule = RULES[name](**values)
    return rule
