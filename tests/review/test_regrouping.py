import random
from contextlib import suppress

import pytest

from tartui.model.document import Decision
from tartui.model.errors import TartuiError
from tartui.review import history
from tartui.review.live import Review
from tartui.workspace.duplicates import Duplicates
from tartui.workspace.workspace import Workspace


def state(review):
    rows, team = range(review.size), review.team
    return (
        [review.ledger.latest(row) for row in rows],
        [team.outcomes.of(row) for row in rows],
        [each.tolist() for each in (review.tally.codes, review.tally.in_scope, team.votes)],
        [tally.curve()[1].tolist() for tally in (review.tally, team.evidence(review.tally))],
        [history.history_rows(review, name).tolist() for name in history.filter_names(review)],
        review.team_work(),
    )


@pytest.mark.parametrize("seed", range(3))
def test_a_review_that_follows_merges_is_like_one_opened_afterwards(dozen, seed):
    chance, project = random.Random(seed), dozen.project
    dozen.require_votes(2)
    review, colleague = Review(project, reviewer="ann"), Review(project, reviewer="bob")
    workspace = Workspace(project)
    workspace.enter(review)
    duplicates = Duplicates(workspace)
    for _ in range(40):
        one, other = chance.sample(range(8), 2)
        word = chance.choice([Decision.RELEVANT, Decision.IRRELEVANT, Decision.IRRELEVANT])
        review.open_batch()
        step, *arguments = chance.choice([
            (review.decide, one, word), (colleague.decide, one, word), (review.undo,),
            (review.annotate, one, "a note"), (duplicates.split, one),
            (duplicates.merge, one, other), (duplicates.merge, one, other),
        ])  # fmt: skip
        with suppress(TartuiError):  # different labels are not merged
            step(*arguments)
        review.sync()
        assert state(review) == state(Review(project, reviewer="ann"))
