"""A project's documents as features."""

from functools import cache
from itertools import starmap

from tartui.features.cache import Cache
from tartui.features.collection import Features
from tartui.features.wording import wording
from tartui.model.watching import OnStep, unwatched
from tartui.store.project import Project


def project_features(
    project: Project, size: int, on_step: OnStep = unwatched, shelf: str = ""
) -> Features:
    """Of the first `size` documents. A `shelf` keeps them apart in the cache."""
    return Features(
        None,
        project.pages(size),
        Cache(project.cache_folder / shelf, cache(project.identity)),
        lambda first: starmap(wording, project.texts_and_keywords(size, first)),
        on_step,
    )
