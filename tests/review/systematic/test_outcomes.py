from dataclasses import replace

from tartui.model.document import Decision
from tartui.review.systematic.outcomes import Standing, TeamOutcomes


def test_a_copy_of_a_ledger_and_its_outcomes_go_on_by_themselves(review, reviews):
    reviews(reviewer="ada").decide(0, Decision.RELEVANT)
    team = reviews(reviewer=None)
    plan = replace(team.topic.plan, votes=2)
    original, copy = TeamOutcomes(team.ledger, plan), TeamOutcomes(team.ledger.copy(), plan)
    assert original.of(0).standing is copy.of(0).standing is Standing.AWAITING
    assert TeamOutcomes(team.ledger, team.topic.plan).of(0).standing is Standing.DECIDED

    reviews(reviewer="per").decide(0, Decision.IRRELEVANT)
    assert copy.ledger.sync() == {0}
    assert copy.of(0).standing is Standing.CONFLICT
    assert (original.of(0).standing, len(team.ledger.history(0))) == (Standing.AWAITING, 1)
    assert team.ledger.sync() == {0}
    assert original.of(0) == copy.of(0)
