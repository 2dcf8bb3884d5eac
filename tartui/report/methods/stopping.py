"""What the methods paragraph says of the stop.

The rule is judged now, so nothing here says that it is why the reading ended.
"""

from collections.abc import Iterator

from tartui.model.stage import RecallOf
from tartui.model.text import counted
from tartui.report.facts import Facts
from tartui.report.methods.phrases import were
from tartui.report.methods.references import OF_RULES
from tartui.review.blind_spots.wording import checked_lines
from tartui.review.progress import Progress
from tartui.stopping.default import INCLUDED
from tartui.stopping.registry import make_rule


def stopping_sentences(facts: Facts) -> Iterator[str]:
    progress, unit = facts.progress, facts.unit
    if progress.scope:
        limited = sum(stop.documents for stop in facts.stops.values())
        yield (
            f"The review was last limited to {counted(limited, unit)} "
            f"({progress.scope}), and {were(facts.flow.outside_limit, unit)} left unread and "
            "unclassified outside that limit."
        )
    judged = {number: stop for number, stop in facts.stops.items() if stop.read and stop.unread}
    for number, stop in judged.items():
        yield from _stop(facts, stop, f" in round {number}" if len(facts.stops) > 1 else "")
    if judged and (last := judged[max(judged)]).rule == "default":
        yield (
            "The default rule judges the risk of a missed target from where in the reading order "
            "the finds lie."
        )
        yield last.record
    elif facts.flow.screened and facts.flow.screened == facts.flow.distinct:
        yield f"No {unit} was left unread, so no stopping rule applied."


def _stop(facts: Facts, progress: Progress, where: str) -> Iterator[str]:
    where += " within the limit" if progress.scope else ""
    state = "had been met" if progress.enough_read else "had not been met"
    if progress.to_sample:
        state += f": {were(progress.to_sample)} still to be sampled from little-read groups"
    elif progress.indicators[progress.rule].met and progress.follow_up:
        state += f": {were(progress.follow_up)} still to be read, as {progress.follow_up_cause}"
    yield (
        f"At the time of this report, with {counted(progress.unread, facts.unit)} unread{where}, "
        f"the stopping criterion ({_criterion(facts, progress)}) {state}."
    )
    if groups := checked_lines([s for s in progress.blind_spots if s.sampled], facts.unit):
        listed = "; ".join(groups)
        yield f"Groups that the ranking said little about were sampled on their own ({listed})."
    if unfound := progress.unfound:
        yield (
            f"The number of relevant {facts.unit}s still unread{where} was estimated at "
            f"{unfound.likely:,} (90% range {unfound.low:,} to {unfound.high:,})."
        )


def _criterion(facts: Facts, progress: Progress) -> str:
    spec = progress.rule if facts.strategy.rule == "default" else facts.strategy.rule
    rule = "tartui's default rule" if spec == "default" else f"the {spec} rule"
    if make_rule(spec, 0.5) != make_rule(spec, 1):  # it takes a target
        rule += f", with a recall target of {100 * progress.recall:g}%"
    if progress.recall_of is RecallOf.INCLUDED:
        rule += f" of {INCLUDED}, rather than of all the {facts.unit}s that would pass screening"
    elif progress.other:
        rule += f" of the {facts.unit}s that would pass screening"
    work = OF_RULES.get(progress.rule)
    return f"{rule}; {work.mark}" if work else rule
