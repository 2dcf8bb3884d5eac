"""Switching to another question or reviewer, and creating one."""

from textual.app import ComposeResult
from textual.content import Content
from textual.suggester import SuggestFromList
from textual.widgets import Input, OptionList, Static

from tartui.model.errors import TartuiError
from tartui.model.text import one_line
from tartui.review.topic_changes import change_topic
from tartui.store.topics import load_topic, reviewer_names, topic_names
from tartui.ui.dialogs.base import Dialog


class TopicsDialog(Dialog):
    heading = "Topics: questions over the same documents"
    hint = "enter chooses · tab switches · esc cancels"
    DEFAULT_CSS = """
    TopicsDialog .dialog OptionList { max-height: 8; }
    TopicsDialog .question { margin-top: 1; }
    """

    def __init__(self) -> None:
        super().__init__()
        self._database = self.app.review.project.database
        self._topics = [load_topic(self._database, name) for name in topic_names(self._database)]

    def fields(self) -> ComposeResult:
        review = self.app.review
        width = min(max(len(topic.name) for topic in self._topics), 30) + 2
        choices = OptionList(
            *(
                Content.assemble(
                    f"{'●' if topic.id == review.topic.id else ' '} {topic.name + '  ':{width}}",
                    (one_line((topic.criteria or topic.keywords)[:200]), "dim"),
                )
                for topic in self._topics
            )
        )
        choices.highlighted = [topic.id for topic in self._topics].index(review.topic.id)
        yield choices
        yield Static(
            "Or a new topic: its name, and what makes a document relevant", classes="question"
        )
        yield Input(placeholder="Name", id="name")
        yield Input(placeholder="Criteria (optional)", id="wording")
        yield Static("Reviewer: each sees only their own labels", classes="question")
        names = [n for topic in self._topics for n in reviewer_names(self._database, topic.id)]
        yield Input(review.reviewer, id="reviewer", suggester=SuggestFromList(names))
        if set(names) - {review.reviewer}:
            yield Static(Content.styled(f"So far: {', '.join(dict.fromkeys(names))}", "dim"))

    def save(self) -> None:
        name, criteria, reviewer = (one_line(field.value) for field in self.query(Input))
        known = {topic.name.casefold() for topic in self._topics}
        if criteria and (not name or name.casefold() in known):
            raise TartuiError("Criteria need a new name. To edit a topic's, switch and press e.")
        chosen = self._topics[self.chosen]
        if criteria:
            created = load_topic(self._database, name, create=True)
            change_topic(self._database, created, reviewer, criteria=criteria)
        self.app.open_review(name or chosen.name, reviewer)
