"""Which models were used on a topic, and who saw their suggestions before deciding."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from tartui.store.database import Database
from tartui.store.events import Action, Event, load_events
from tartui.store.project import Project
from tartui.store.scores import Freshness, load_scores
from tartui.store.topics import DEFAULT, Topic, spelled


@dataclass(frozen=True)
class ModelUse:
    """The counts are of distinct records. `local` is False if any request left the machine."""

    model: str
    scored: int
    stale: int
    failed: int
    first: str
    last: str
    local: bool
    urls: list[str]
    prompts: list[str]


def logged(database: Database, topic: Topic | None, action: Action) -> list[Event]:
    """For that topic or for any, the oldest first."""
    events = (event for event in load_events(database) if event.action is action)
    own = (event for event in events if not topic or spelled(event.topic, [topic.name]))
    return sorted(own, key=lambda event: event.time)


def models_used(project: Project, topic: Topic, size: int) -> list[ModelUse]:
    """Those that gave any answer, in the order in which they began."""
    scores = [s for s in load_scores(project.database, topic.id) if s.basis and s.row < size]
    if not scores:
        return []
    fresh, heads = Freshness(project, topic.criteria), project.heads(size)
    withdrawn, runs = (
        set(project.withdrawn(size)),
        logged(project.database, None, Action.MODEL_ASKED),
    )
    asked, answered, present = (defaultdict[str, set[int]](set) for _ in range(3))
    times = defaultdict[str, list[str]](list)
    for score in sorted(scores, key=lambda score: score.time):
        if (head := heads.get(score.row, score.row)) in withdrawn:
            continue
        asked[score.scorer].add(head)
        if score.value is not None:
            answered[score.scorer].add(head)
            times[score.scorer].append(score.time)
            if fresh.holds(score.basis, score.row, head):
                present[score.scorer].add(head)
    return [
        ModelUse(
            model,
            len(present[model]),
            len(answered[model] - present[model]),
            len(asked[model] - answered[model]),
            moments[0],
            moments[-1],
            *_settings(runs, topic, model),
        )
        for model, moments in times.items()
    ]


def _settings(runs: Sequence[Event], topic: Topic, model: str) -> tuple[bool, list[str], list[str]]:
    """A topic with the same criteria as another may have all its answers from that one's runs."""
    runs = [run for run in runs if run.details["model"] == model]
    own = [run.details for run in [r for r in runs if spelled(r.topic, [topic.name])] or runs]
    urls, prompts = (list(dict.fromkeys(run[name] for run in own)) for name in ("url", "prompt"))
    return all(run["local"] for run in own), urls, prompts


def early_viewers(database: Database, topic: Topic) -> list[str]:
    events = logged(database, topic, Action.SUGGESTIONS_SHOWN)
    return list(dict.fromkeys(event.reviewer or DEFAULT for event in events))
