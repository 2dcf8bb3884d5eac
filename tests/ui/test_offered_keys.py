"""Which keys a project offers, and the page that lists them all."""

from key_reference import PAGE, reference
from screens import LARGE, running


def test_the_reference_is_that_of_the_screens():
    assert PAGE.read_text(encoding="utf-8") == reference(), "run tests/key_reference.py"


async def help_text(ui):
    await ui.press("question_mark")
    text = ui.text
    await ui.press("escape")
    return text


async def test_keys_join_the_help_as_their_occasions_come(review, reviews):
    later = ["Validate", "Recheck", "Write the report", "Note on the last"]
    never = ["Team", "conflicts", "thread", "Bates", "PDF", "Inbox", "with a reason", "its DOI"]
    async with running(review, LARGE) as ui:
        assert "default" not in ui.text
        text = await help_text(ui)
        assert "Main keys" in text
        assert [words for words in later + never if words in text] == []
        await ui.press("y")
        text = await help_text(ui)
        assert [words for words in later + never if words in text] == later
        reviews(reviewer="bob").decide(5, "relevant")
        assert "conflicts" in await help_text(ui)


async def test_a_team_can_be_started_before_its_keys_are_offered(review):
    async with running(review) as ui:
        commands = {each.title: each.discover for each in ui.app.get_system_commands(ui.screen)}
        assert next(iter(commands)) == "Label as relevant"
        assert commands["Team: votes and pilot"] is False
        await ui.press("B")
        assert "Press v to share the work" in ui.text


async def test_the_export_offers_only_what_the_project_has(review):
    async with running(review) as ui:
        await ui.press("y", "x")
        assert ".ris" in ui.text
        assert not any(word in ui.text for word in (".pdf", "Maybe", "families", "team"))
        await ui.press("escape", "m", "x")
        assert "Relevant and maybe" in ui.text
