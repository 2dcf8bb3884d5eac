"""Validating from the app, over the same samples as `tartui validate`."""

from screens import running

from tartui.model.document import Decision


async def test_a_sample_is_drawn_left_resumed_and_its_result_shown(review, tartui):
    review.decide_many({0: Decision.RELEVANT, 1: Decision.IRRELEVANT})
    async with running(review) as user:
        await user.press("V", "enter", "tab", "tab")
        await user.type("x")
        await user.press("enter")
        assert "no number of documents" in user.text
        await user.press("backspace", "2", "enter")
        assert "answered 0 of 4" in user.text
        await user.press("y", "escape")
        assert "1 of 4 answered" in user.text
        assert "Recall" not in user.text
        await user.press("enter", "enter", "y", "n", "n", "q")
        assert "Recall" in user.text
        assert "enter" not in user.screen.active_bindings  # the answers are final
    result = tartui("validate", "p", "--json").json
    assert (result["complete"], result["sample"], result["validators"]) == (True, 4, ["validator"])
    assert review.progress().read == 2
