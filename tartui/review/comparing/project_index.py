"""A project's documents as the index that comparisons and clusters work on."""

from functools import partial
from typing import Any

import numpy as np

from tartui.compare.index import Index
from tartui.features.collection import Features
from tartui.model.arrays import Ints
from tartui.store.documents.rows import cells_at
from tartui.store.project import Project


def cells_in_order(project: Project, columns: str, rows: Ints) -> list[Any]:
    distinct, places = np.unique(rows, return_inverse=True)
    cells = list(cells_at(project.database, columns, distinct.tolist()))
    return [cells[place] for place in places.tolist()]


def project_index(project: Project, features: Features) -> Index:
    read = partial(cells_in_order, project)
    return Index(features, partial(read, "title, section"), partial(read, "title, text"))
