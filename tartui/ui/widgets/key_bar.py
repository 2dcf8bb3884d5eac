"""The footer."""

from dataclasses import replace

from rich.text import Text

from tartui.ui.widgets.lines import Panel, spread

_ALWAYS = ("help", "back", "quit")


def key_hint(key: str, label: str) -> Text:
    return Text.assemble((key, "bold yellow"), " ", label)


class KeyBar(Panel):
    """The screen's keys in their order, as many as fit whole; help and the way out always do."""

    DEFAULT_CSS = "KeyBar { dock: bottom; height: 1; padding: 0 1; background: $panel; }"

    def __init__(self) -> None:
        super().__init__(self._draw_keys, "keys")
        self.auto_links = False

    def on_mount(self) -> None:
        self.screen.bindings_updated_signal.subscribe(self, lambda _: self.redraw())

    def _draw_keys(self, panel: Panel) -> list[Text]:
        order = [getattr(binding, "action", "") for binding in self.screen.BINDINGS]
        hints: dict[str, tuple[str, Text]] = {}
        is_first = self.screen in self.app.screen_stack[:2]
        for _, binding, *_ in self.screen.active_bindings.values():
            if is_first and binding.action == "app.back":  # there is nowhere to go back to
                binding = replace(binding, key="q", description="quit")
            if binding.show and binding.action in order and binding.action not in hints:
                hint = key_hint(self.app.get_key_display(binding), binding.description)
                hint.apply_meta({"@click": f"app.simulate_key({binding.key!r})"})
                hints[binding.action] = binding.description, hint
        shown = [hints[action] for action in sorted(hints, key=order.index)]
        gap, width = Text("  "), self.size.width
        right = gap.join(hint for word in _ALWAYS for label, hint in shown if label == word)
        left = [hint for label, hint in shown if label not in _ALWAYS]
        while left and gap.join([*left, right]).cell_len > width:
            left.pop()
        return [spread(gap.join(left), right, width)]
