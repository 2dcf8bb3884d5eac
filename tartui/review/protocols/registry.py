"""The review protocols by name, and the stopping rules that go with a strategy."""

from dataclasses import replace
from typing import Any

from tartui.model.errors import TartuiError
from tartui.model.specs import name_in
from tartui.review.protocols.autostop import AutoStopProtocol
from tartui.review.protocols.base import ReviewProtocol
from tartui.review.protocols.phases import Phases
from tartui.review.protocols.scal import ScalProtocol
from tartui.review.protocols.target import TargetProtocol
from tartui.review.strategy import RANKED, Strategy
from tartui.stopping.base import StoppingRule
from tartui.stopping.registry import RULES, make_rule, rules_of, usual_spelling

PROTOCOLS: dict[str, ReviewProtocol] = {
    RANKED: ReviewProtocol(),
    "target": TargetProtocol(),
    "autostop": AutoStopProtocol(),
    "s-cal": ScalProtocol(),
    "phases": Phases(),
}


def protocol_named(name: str) -> ReviewProtocol:
    if name not in PROTOCOLS:
        raise TartuiError(f"no protocol '{name}'. Choose from: {', '.join(PROTOCOLS)}")
    return PROTOCOLS[name]


def _fitting_rules(protocol: str) -> list[str]:
    """The first gives the verdict unless another is chosen."""
    return rules_of(protocol) or rules_of("")


def rules_for(strategy: Strategy) -> tuple[str, dict[str, StoppingRule]]:
    """The name of the rule that gives the verdict, and every rule that can judge this review."""
    protocol_named(strategy.protocol)
    specs = {name: name for name in _fitting_rules(strategy.protocol)}
    chosen = next(iter(specs))
    if strategy.rule != "default":
        chosen = name_in(strategy.rule)
        if chosen not in specs:
            raise TartuiError(
                f"the {chosen} rule cannot judge a review by the {strategy.protocol} protocol. "
                f"Choose from: {', '.join(specs)}"
            )
        specs[chosen] = strategy.rule
    return chosen, {name: make_rule(spec, strategy.recall) for name, spec in specs.items()}


def verdict_rule(strategy: Strategy) -> StoppingRule:
    chosen, rules = rules_for(strategy)
    return rules[chosen]


def revised(strategy: Strategy, **changes: Any) -> Strategy:
    """With these changes, checked. A rule brings its protocol along, and a protocol its rule."""
    strategy = replace(strategy, **changes)
    strategy = replace(strategy, rule=usual_spelling(strategy.rule))
    name = name_in(strategy.rule)
    if name not in _fitting_rules(strategy.protocol):
        if "rule" in changes and "protocol" not in changes:
            strategy = replace(strategy, protocol=RULES[name].protocol or RANKED)
        elif "rule" not in changes:
            strategy = replace(strategy, rule="default")
    rules_for(strategy)
    return strategy
