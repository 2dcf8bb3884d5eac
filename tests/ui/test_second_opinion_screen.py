import asyncio
import threading

from chat_server import answer, by_keyword, mock_hosts
from screens import running

from tartui import api
from tartui.model.document import Decision


async def choose(driver, url):
    await driver.press("S", "enter")
    driver.screen.query_one("#model").value = "m"
    driver.screen.query_one("#url").value = url
    await driver.press("enter")


async def test_a_trial_comes_first_and_the_reader_works_on_during_the_run(dozen, model):
    for row in (0, 1, 2, 5, 6, 7):
        dozen.decide(row, Decision.RELEVANT if row < 4 else Decision.IRRELEVANT)
    async with running(dozen) as driver:
        await choose(driver, model.url)
        assert "looks worth running" in driver.text and "the other 6" in driver.text
        go_on, opinion = threading.Event(), driver.app.workspace.second_opinion
        model.judge = lambda request: go_on.wait(20) and by_keyword(request)
        await driver.pilot.press("a", "escape")
        async with asyncio.timeout(20):
            while dozen.tally.read == 6 or len(model.requests) < 10:
                await driver.pilot.press(*["n"] * (dozen.tally.read == 6))
                await driver.pilot.pause(0.05)
        assert opinion.running
        await driver.pilot.press("S", "s")
        await driver.pilot.pause()
        go_on.set()
        await driver.settle()
        assert "m has scored 10 of 12 records" in driver.text


async def test_a_suggestion_shows_after_the_decision_and_in_recheck_as_text(dozen, model):
    model.judge = lambda request: answer(88, "Fits [/b] well")
    api.ask("p", model.url, "m")
    async with running(dozen) as driver:
        assert "◇" not in driver.text
        await driver.press("n")
        assert "◇ model 88" in driver.text and "Fits" not in driver.text
        await driver.press("R")
        assert "m: 88 of 100. Fits [/b] well" in driver.text
        await driver.press("escape", "S", "v", "escape")
        assert not dozen.ledger.decision(driver.screen.row) and "Fits" in driver.text


async def test_another_host_gets_nothing_without_a_typed_yes(dozen, monkeypatch):
    sent = mock_hosts(monkeypatch)
    async with running(dozen) as driver:
        await choose(driver, "https://models.example")
        assert "models.example is not this machine" in driver.text
        await driver.press("enter")
        assert sent == []
        await driver.type("yes")
        await driver.press("enter")
        assert len(sent) == 5 and "too few labels" in driver.text
