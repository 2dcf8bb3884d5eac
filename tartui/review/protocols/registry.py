"""The review protocols by name, and the stopping rules that go with a strategy."""

from dataclasses import replace
from typing import Any

from tartui.model.errors import TartuiError
from tartui.model.specs import name_in
from tartui.model.stage import RecallOf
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
    if strategy.recall_of is RecallOf.INCLUDED and chosen != "default":
        raise TartuiError(
            f"the {chosen} rule cannot aim at the included studies. Use --rule default with "
            f"--protocol {RANKED}, or --recall-of screened"
        )
    aim = strategy.recall, strategy.recall_of
    return chosen, {name: make_rule(spec, *aim) for name, spec in specs.items()}


def verdict_rule(strategy: Strategy) -> StoppingRule:
    chosen, rules = rules_for(strategy)
    return rules[chosen]


def revised(strategy: Strategy, **changes: Any) -> Strategy:
    """With these changes, checked. A rule brings its protocol along, and a protocol its rule.

    Only the default rule can aim at the included studies, so another ends that aim.
    """
    strategy = replace(strategy, **changes)
    strategy = replace(strategy, rule=usual_spelling(strategy.rule))
    name = name_in(strategy.rule)
    if name not in _fitting_rules(strategy.protocol):
        if "rule" in changes and "protocol" not in changes:
            strategy = replace(strategy, protocol=RULES[name].protocol or RANKED)
        elif "rule" not in changes:
            strategy = replace(strategy, rule="default")
    by_another_rule = strategy.rule != "default" or rules_of(strategy.protocol)
    if by_another_rule and "recall_of" not in changes:
        strategy = replace(strategy, recall_of=RecallOf.SCREENED)
    rules_for(strategy)
    return strategy
