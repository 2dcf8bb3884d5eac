"""The stopping rules by name."""

from tartui.stopping.base import StoppingRule, Trail
from tartui.stopping.hypergeometric import Hypergeometric
from tartui.stopping.knee import Knee

RULES: dict[str, StoppingRule] = {"knee": Knee(), "hypergeometric": Hypergeometric()}
DEFAULT_RULE = "hypergeometric"


def first_stops(trail: Trail) -> dict[str, int]:
    stops = {name: rule.first_stop(trail) for name, rule in RULES.items()}
    return {"default": stops[DEFAULT_RULE], **stops}
