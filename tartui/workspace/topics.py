"""A project's topics, and the people who have labelled for them."""

from tartui.review.topic_changes import change_topic
from tartui.store.topics import Topic, load_topic, reviewer_names, topic_names
from tartui.workspace.workspace import Workspace


def all_topics(workspace: Workspace) -> list[Topic]:
    database = workspace.project.database
    return [load_topic(database, name) for name in topic_names(database)]


def reviewers_of(workspace: Workspace, topic: Topic) -> list[str]:
    return reviewer_names(workspace.project.database, topic.id)


def create_topic(workspace: Workspace, name: str, criteria: str, reviewer: str) -> None:
    database = workspace.project.database
    change_topic(database, load_topic(database, name, create=True), reviewer, criteria=criteria)
