"""A project's documents as features."""

from collections.abc import Iterator
from functools import cache

from tartui.features.cache import Cache
from tartui.features.collection import Features
from tartui.features.corpus import tokenise
from tartui.store.project import Project


def project_features(project: Project, size: int) -> Features:
    """Of the first `size` documents. Any thread may build them, so each read connects anew."""
    path = project.path

    def texts(first: int) -> Iterator[tuple[str, str]]:
        with Project(path) as opened:
            yield from opened.texts(size, first)

    @cache
    def identity(count: int) -> str:
        with Project(path) as opened:
            return opened.identity(count)

    stored = Cache(project.cache_folder, identity)
    features: Features = Features(
        lambda: tokenise(features.watched("Indexing")), project.pages(size), stored, texts
    )
    return features
