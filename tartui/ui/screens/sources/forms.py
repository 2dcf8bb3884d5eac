"""Describing a search, adding its files, and choosing a round."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.content import Content
from textual.suggester import SuggestFromList
from textual.widget import Widget
from textual.widgets import Input, OptionList, Select, Static, TextArea

from tartui.model.errors import TartuiError
from tartui.model.read_options import ReadOptions
from tartui.model.search import NO_CHANGE, SearchChange, SearchKind
from tartui.model.source import ListedSource
from tartui.model.watching import OnStep
from tartui.parallel import JOBS
from tartui.ui.dialogs.base import Dialog
from tartui.ui.dialogs.stoppable import StoppableDialog
from tartui.ui.typed_path import typed_paths
from tartui.workspace.adding import Addition, add_files
from tartui.workspace.investigation.custody import is_collection
from tartui.workspace.sources import databases_used, edit_searches, search_of
from tartui.workspace.systematic.rounds import round_choices, round_counts, round_line, undo_round

_KINDS = {
    "As its name suggests": "",
    "Database": SearchKind.DATABASE,
    "Register": SearchKind.REGISTER,
    "Another method, such as citation chasing": SearchKind.OTHER,
}
_USUAL = ["PubMed", "MEDLINE", "Embase", "Scopus", "Web of Science", "CINAHL", "PsycINFO"]


class _SearchForm(Dialog):
    DEFAULT_CSS = """
    _SearchForm .field { height: 1; margin-bottom: 1; }
    _SearchForm .field > .label { width: 13; }
    _SearchForm .field > Input, _SearchForm .field > Select { width: 1fr; }
    """
    hint = "tab switches · ctrl+s saves · esc cancels"

    def search_fields(self, shown: SearchChange) -> ComposeResult:
        values = {name: str(value or "") for name, value in vars(shown).items()}
        names = SuggestFromList(
            [*databases_used(self.app.workspace), *_USUAL], case_sensitive=False
        )
        database = Input(values["database"], "such as Embase (→ completes)", suggester=names)
        yield _field("Database", database, "database")
        yield _field("Searched on", Input(values["search_date"], "year-month-day"), "day")
        yield _field("Kind", _choice(_KINDS, values["kind"]), "kind")
        rounds = round_choices(self.app.workspace)
        start = shown.round if shown.round in rounds.values() else self.app.review.rounds[-1]
        yield _field("Round", _choice(rounds, start), "round")
        yield Static("Search string")
        string = TextArea(values["search_string"])
        string.styles.height = 5
        yield string

    def typed(self, name: str) -> str:
        return self.query_one(f"#{name}", Input).value

    def entered(self) -> SearchChange:
        kind, round = (self.query_one(f"#{name}", Select).selection for name in ("kind", "round"))
        string = self.query_one(TextArea).text
        return SearchChange(self.typed("database"), kind, self.typed("day"), string, round)


def _field(label: str, widget: Widget, name: str) -> Horizontal:
    widget.id = name
    return Horizontal(Static(label, classes="label"), widget, classes="field")


def _choice(options: Mapping[str, object], value: object) -> Select[object]:
    return Select(options.items(), value=value, allow_blank=False, compact=True)


class EditSearchDialog(_SearchForm):
    heading = "The search behind this source"

    def __init__(self, source: ListedSource) -> None:
        super().__init__()
        self._source, self._shown = source, search_of(source)

    def fields(self) -> ComposeResult:
        yield Static(Content.styled(f"{self._source.label}\n", "bold"))
        yield from self.search_fields(self._shown)

    def save(self) -> None:
        app, change = self.app, self.entered().beyond(self._shown)
        numbers = [str(self._source.number)]
        for sentence in edit_searches(app.workspace, numbers, change, app.review.reviewer):
            app.notify(sentence, markup=False, timeout=3)


class AddFilesDialog(_SearchForm, StoppableDialog):
    heading = "Add the files of a search"
    hint = "tab switches · ctrl+s adds · esc cancels"
    when_stopped = "Stopped. Adding the same files goes on from what has been stored."

    def __init__(self, on_added: Callable[[], None]) -> None:
        super().__init__()
        self._on_added = on_added

    def fields(self) -> ComposeResult:
        yield _field("Files", Input("", "type a file or folder, or drop them here"), "files")
        if is_collection(self.app.workspace):
            yield _field("Custodian", Input("", "else the first folder below each"), "custodian")
        yield from self.search_fields(NO_CHANGE)
        yield Static(id="state")

    def save(self) -> None:
        if self.at_work:
            return
        app, inputs = self.app, typed_paths(self.typed("files"))
        if not inputs:
            raise TartuiError("Name a file or folder.")
        present = app.review.rounds[-1]
        search = self.entered().beyond(SearchChange("", "", "", "", present))
        if (search.round or 0) > present:
            search = replace(search, update=True)
        search.checked()
        path, topic = app.workspace.path, app.review.topic.name

        custodian = "".join(field.value for field in self.query("#custodian").results(Input))
        options = ReadOptions(custodian=custodian)

        def add(on_step: OnStep) -> Addition:
            return add_files(path, inputs, options, topic, on_step, JOBS, search)

        self.start("Adding", add, self._finish)

    def work_ended(self) -> None:
        self._on_added()

    def _finish(self, outcome: Addition) -> None:
        if failures := outcome.account.failures:
            self.say("problem", "\n".join(file.describe(short=True) for file in failures))
        else:
            self.app.notify("\n".join(outcome.in_brief()), markup=False, timeout=10)
            self.dismiss()


class RoundsDialog(Dialog):
    heading = "Rounds"
    hint = "enter opens · esc cancels"

    def fields(self) -> ComposeResult:
        review = self.app.review
        *_, before, latest = self._numbers = review.rounds
        undoing = f"Undo round {latest}: its files join round {before}, and every label stays"
        choices = OptionList(*map(round_line, round_counts(review)), undoing)
        choices.highlighted = self._numbers.index(review.round or latest)
        yield choices

    def save(self) -> None:
        app = self.app
        if self.chosen < len(self._numbers):
            app.open_review(round=self._numbers[self.chosen])
        else:
            sentences = undo_round(app.workspace, app.review.reviewer)
            app.notify("\n".join(sentences[:5]), markup=False)
