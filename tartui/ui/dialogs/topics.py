"""Switching to another question or reviewer, and creating one."""

from textual.app import ComposeResult
from textual.content import Content
from textual.suggester import SuggestFromList
from textual.widgets import Input, OptionList, Static

from tartui.model.errors import TartuiError
from tartui.model.text import one_line
from tartui.ui.dialogs.base import Dialog
from tartui.workspace.topics import all_topics, create_topic, reviewers_of


class TopicsDialog(Dialog):
    heading = "Topics: questions over the same documents"
    hint = "enter chooses · tab switches · esc cancels"
    DEFAULT_CSS = """
    TopicsDialog .dialog OptionList { max-height: 8; }
    TopicsDialog .question { margin-top: 1; }
    """

    def fields(self) -> ComposeResult:
        review = self.app.review
        self._topics = all_topics(self.app.workspace)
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
        names = [n for topic in self._topics for n in reviewers_of(self.app.workspace, topic)]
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
            create_topic(self.app.workspace, name, criteria, reviewer)
        self.app.open_review(name or chosen.name, reviewer)
