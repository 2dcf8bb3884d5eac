from rich.text import Text
from screens import LARGE, running


async def test_lines_take_the_colours_of_a_new_theme(review):
    async with running(review) as app:
        screen = app.screen
        widgets = screen.reader, screen.top_bar

        def colours():
            return [next(iter(widget.render_line(0))).style.bgcolor for widget in widgets]

        dark = colours()
        await app.press("L")
        assert colours() == [widget.rich_style.bgcolor for widget in widgets] != dark


async def test_the_screen_below_a_dialog_shows_its_changes(review):
    async with running(review, LARGE) as app:
        below = app.screen
        await app.press("t")
        below.report(Text("Said meanwhile"))
        await app.pilot.pause(0.1)
        assert "Said meanwhile" in app.text
