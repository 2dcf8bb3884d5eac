"""Progress where a team shares the reading: one stop for all, and counts that keep it blind."""

from dataclasses import replace

from tartui.review.progress import Progress, Snapshot, measure_progress
from tartui.review.systematic.team_work import TeamWork
from tartui.review.tally import Tally

_COUNTS = ("read", "relevant", "irrelevant", "maybe", "hits", "knee", "batches")


def measure_team_progress(
    team: Snapshot, visible: Tally | None, counted: Tally, work: TeamWork, by_rule: bool
) -> Progress:
    """The team's evidence decides whether enough is read, and a person learns no more of it.

    The rules' figures come from what is `visible` to them, as a find would move those at once.
    """
    judged = measure_progress(team)
    work = replace(work, enough_read=judged.enough_read if by_rule else not judged.unread)
    others = replace(work, enough_read=other.enough_read) if (other := judged.other) else None
    if visible is not None:
        judged = measure_progress(replace(team, tally=visible))
        if work.enough_read and work.awaiting:  # an estimate from a part would belie the verdict
            judged = replace(judged, unfound=None)
    counts = measure_progress(replace(team, tally=counted, lookout=None, has_stages=False))
    shown = {name: getattr(counts, name) for name in _COUNTS}
    other_aim = judged.other_aim and replace(judged.other_aim, team=others)
    return replace(judged, **shown, team=work, other_aim=other_aim, passed_maybes=counts.maybe)
