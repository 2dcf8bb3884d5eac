"""A large import for a review leaves its stems in the cache."""

from pathlib import Path

import numpy as np
from conftest import SCREENING

from tartui.features.corpus import tokenise
from tartui.model.read_options import ReadOptions
from tartui.review.project_features import project_features
from tartui.store.project import Project
from tartui.workspace.starting import prepare_project


def test_the_review_finds_the_stems_that_it_would_have_cut(monkeypatch):
    monkeypatch.setattr("tartui.review.early_stems.WORTH_A_PROCESS", 100)
    path = prepare_project([SCREENING], Path("p"), ReadOptions(), "default", jobs=2).path
    monkeypatch.setattr("tartui.features.collection.tokenise", None)
    with Project(path) as project:
        features = project_features(project, project.count())
        cached, fresh = features.stems, tokenise(features.texts(0), stems=True)
    assert cached.terms == fresh.terms and np.array_equal(cached.tokens, fresh.tokens)
