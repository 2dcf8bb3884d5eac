"""Who is reviewing, when the command does not say."""

import asyncio

import pytest

from tartui.model.document import Decision
from tartui.ui.dialogs.seats import SeatApp


@pytest.fixture
def opened_as(tartui, monkeypatch):
    """Runs a command, answers its question with keys, and tells whose screen it opened."""

    def run(*command, keys=()):
        async def answer(app):
            async with app.run_test() as pilot:
                await pilot.press(*keys)
                while app.key_queue.busy and not app._exit:
                    await asyncio.sleep(0.01)
            return app.return_value

        opened = []
        monkeypatch.setattr(SeatApp, "run", lambda app: asyncio.run(answer(app)))
        for module in ("screen", "commands.compare"):
            monkeypatch.setattr(f"tartui.cli.{module}.interactive", lambda: True)
        for module in ("screen", "commands.review"):
            monkeypatch.setattr(
                f"tartui.cli.{module}.open_screen",
                lambda w, *_, **__: opened.append((w.review.reviewer, w.review.topic.name)),
            )
        tartui(*command)
        return opened

    return run


def test_alone_nobody_is_asked(review, opened_as):
    review.decide(0, Decision.RELEVANT)
    assert opened_as("review", "p") == [("default", "default")]


def test_in_a_team_it_asks(review, reviews, opened_as):
    reviews(reviewer="ann").decide(0, Decision.RELEVANT)
    reviews(reviewer="bo", topic="cost").decide(0, Decision.RELEVANT)
    assert opened_as("review", "p", keys=["down", "enter"]) == [("bo", "cost")]
    assert opened_as("compare", "p", keys=["enter"]) == [("ann", "default")]
    assert opened_as("review", "p", "--topic", "cost", keys=["tab", *"cy", "enter"]) == [
        ("cy", "cost")
    ]
    assert opened_as("review", "p", keys=["escape"]) == []
    assert opened_as("review", "p", "--reviewer", "default") == [("default", "default")]
