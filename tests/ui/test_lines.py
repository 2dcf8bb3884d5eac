from screens import running


async def test_lines_take_the_colours_of_a_new_theme(review):
    async with running(review) as app:
        screen = app.screen
        widgets = screen.reader, screen.top_bar

        def colours():
            return [next(iter(widget.render_line(0))).style.bgcolor for widget in widgets]

        dark = colours()
        await app.press("L")
        assert colours() == [widget.rich_style.bgcolor for widget in widgets] != dark
