"""Choosing a language model, and agreeing to send records to another machine."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from textual.app import ComposeResult
from textual.content import Content
from textual.widgets import Input, Static

from tartui.model.errors import TartuiError
from tartui.suggest.options import AskOptions
from tartui.ui.dialogs.base import Dialog

if TYPE_CHECKING:
    from tartui.suggest.asking import Asking

_OLLAMA = "http://localhost:11434"
_ABOUT = (
    "Ollama usually listens on port 11434, llama.cpp on 8080 and vLLM on 8000. A key is read from "
    "the environment variable TARTUI_API_KEY."
)


class ModelDialog(Dialog):
    heading = "Which model?"
    hint = "enter starts a trial · tab switches · esc cancels"
    closes_on_save = False

    def __init__(self, begin: Callable[["Asking"], None]) -> None:
        super().__init__()
        self._begin = begin

    def fields(self) -> ComposeResult:
        url, model = self.app.workspace.second_opinion.last_used(self.app.review)
        yield Static("The model, as its server names it")
        yield Input(model, id="model")
        yield Static("The address of an OpenAI-compatible server")
        yield Input(url or _OLLAMA, id="url")
        yield Static("Requests at a time")
        yield Input(str(AskOptions.parallel), id="parallel", type="integer", max_length=2)
        yield Static(Content.styled(_ABOUT, "dim"))

    def save(self) -> None:
        model, url, parallel = (field.value.strip() for field in self.query(Input))
        options = AskOptions(int(parallel) if parallel.isdecimal() else 0)
        asking = self.app.workspace.second_opinion.prepare(self.app.review, url, model, options)
        self.dismiss()
        if asking.needs_consent:
            self.app.push_screen(ConsentDialog(asking, self._begin))
        else:
            self._begin(asking)


class ConsentDialog(Dialog):
    """It takes a whole word, so that no stray key sends anything."""

    heading = "Send records to another machine?"
    hint = "enter sends · esc cancels"

    def __init__(self, asking: "Asking", begin: Callable[["Asking"], None]) -> None:
        super().__init__()
        self._asking, self._begin = asking, begin

    def fields(self) -> ComposeResult:
        yield Static(Content("\n\n".join([*self._asking.disclosure(), "Type yes to agree."])))
        yield Input()

    def save(self) -> None:
        if self.query_one(Input).value.strip().lower() != "yes":
            raise TartuiError("Nothing was sent. Type yes, or press esc.")
        self._asking.consented = True
        self._begin(self._asking)
