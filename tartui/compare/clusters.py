"""Clusters of a collection: by k-means or by a column, then split or renamed by the user."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from tartui.compare.digest import evenly
from tartui.compare.index import Index
from tartui.compare.k_means import fit_centres, nearest_centres
from tartui.compare.naming import name_groups
from tartui.features.latent import unit_vectors
from tartui.model.arrays import Floats, Ints, best_first
from tartui.model.errors import TartuiError
from tartui.model.text import one_line

DEFAULT_COUNT = 10
MAX_CLUSTERS = 2_000
_FIT_SAMPLE = 6_000
_CENTRE_SAMPLE = 2_000  # of a cluster's members, which give its centre and its typical titles

Basis = int | str  # a number of clusters, or a column


def basis_from(count: int | None, column: str | None) -> Basis | None:
    if count and column:
        raise TartuiError("cluster by --k or --by, not both")
    return column or count


@dataclass(frozen=True)
class Cluster:
    """`value` is the column's value that its documents share; "" under k-means."""

    name: str
    rows: Ints
    value: str = ""


def _k_means(index: Index, rows: Ints, count: int, value: str = "") -> list[Cluster]:
    """Largest first. There are fewer than `count` if there are fewer distinct documents."""
    useful = max(15, count, len(index) // 10)  # in a small collection, later directions are noise
    sample = np.random.default_rng(0).permutation(rows)[: max(_FIT_SAMPLE, 20 * count)]
    centres = fit_centres(unit_vectors(index.directions(sample)[:, :useful]), count)
    owners = nearest_centres(index.digest.directions[:, :useful].take(rows, axis=0), centres)
    groups = (rows[owners == owner] for owner in np.flatnonzero(np.bincount(owners)))
    largest_first = sorted(groups, key=len, reverse=True)
    names = name_groups(index, largest_first)
    return [Cluster(name, group, value) for name, group in zip(names, largest_first, strict=True)]


class Clustering:
    """Never changed in place. Users count clusters from 1, code from 0."""

    def __init__(self, index: Index, clusters: Sequence[Cluster]) -> None:
        if len(clusters) > MAX_CLUSTERS:
            raise TartuiError(f"{len(clusters):,} clusters are over the limit of {MAX_CLUSTERS:,}")
        self.index = index
        self.clusters = list(clusters)
        self.sizes = np.array([len(self.members(n)) for n in range(len(clusters))], int)
        self._typical: dict[int, list[str]] = {}
        self.owners = np.full(len(index), -1, np.int16)
        for number, cluster in enumerate(clusters):
            self.owners[cluster.rows] = number

    @classmethod
    def by_k_means(cls, index: Index, count: int, rows: Ints | None = None) -> "Clustering":
        """Of those rows, or of all that are not withdrawn."""
        if not 1 <= count <= MAX_CLUSTERS:
            raise TartuiError(f"the number of clusters must lie from 1 to {MAX_CLUSTERS:,}")
        rows = np.flatnonzero(~index.withdrawn) if rows is None else rows
        return cls(index, _k_means(index, rows if len(rows) else np.arange(len(index)), count))

    def members(self, number: int) -> Ints:
        """Without withdrawn documents, which keep their place until they are restored."""
        rows = self.clusters[number].rows
        return rows[~self.index.withdrawn[rows]]

    @cached_property
    def centres(self) -> Floats:
        samples = map(self._sample, range(len(self.clusters)))
        return unit_vectors(np.array([self.index.directions(rows).sum(axis=0) for rows in samples]))

    def _sample(self, number: int) -> Ints:
        return evenly(self.members(number), _CENTRE_SAMPLE)

    def joined(self, values: Sequence[str] | None = None) -> "Clustering":
        """With each unplaced document in the nearest cluster of its value, or in a new one."""
        if self.owners.min() >= 0:
            return self
        waiting: dict[str, list[int]] = {}
        for row in np.flatnonzero(self.owners < 0).tolist():
            waiting.setdefault(one_line(values[row]).casefold() if values else "", []).append(row)
        clusters = list(self.clusters)
        for value, members in sorted(waiting.items(), key=lambda item: -len(item[1])):
            rows = np.array(members)
            homes = [n for n, cluster in enumerate(self.clusters) if cluster.value == value]
            if not homes:
                name = one_line(values[members[0]]) if values else ""
                clusters.append(Cluster(name or "(none)", rows, value))
                continue
            nearest = nearest_centres(self.index.digest.directions[rows], self.centres[homes])
            for place, home in enumerate(homes):
                grown = np.concatenate([clusters[home].rows, rows[nearest == place]])
                clusters[home] = replace(clusters[home], rows=grown)
        return Clustering(self.index, clusters)

    def renamed(self, number: int, name: str) -> "Clustering":
        if not one_line(name):
            raise TartuiError("a cluster needs a name")
        renamed = copy(self)
        renamed.clusters = list(self.clusters)
        renamed.clusters[number] = replace(self.clusters[number], name=one_line(name))
        return renamed

    def split(self, number: int) -> "Clustering":
        """The smaller half goes to the end, so all other clusters keep their numbers."""
        parent = self.clusters[number]
        halves = _k_means(self.index, parent.rows, 2, parent.value)
        if len(halves) < 2:
            raise TartuiError("its documents are too much alike to be split")
        if parent.value:
            stem = parent.name.partition(": ")[0]
            halves = [replace(half, name=f"{stem}: {half.name}") for half in halves]
        others = self.clusters
        return Clustering(
            self.index, [*others[:number], halves[0], *others[number + 1 :], halves[1]]
        )

    def most_typical(self, number: int, rows: Ints, count: int) -> Ints:
        """Of those rows, the nearest to the cluster's centre."""
        return rows[best_first(self.index.closeness(self.centres[number], rows), count)]

    def typical_titles(self, number: int) -> list[str]:
        if number not in self._typical:
            rows = self.most_typical(number, self._sample(number), 40)
            titles = (title[:200] for title in self.index.titles(rows))
            self._typical[number] = list(dict.fromkeys(filter(None, titles)))[:10]
        return self._typical[number]

    def chosen_from(self, typed: str) -> set[int]:
        """Clusters by their names, or by numbers with commas between."""
        names = {cluster.name.casefold(): n for n, cluster in enumerate(self.clusters)}
        parts = [typed] if typed.strip().casefold() in names else typed.replace(";", ",").split(",")
        chosen = set()
        for part in filter(None, (part.strip().casefold() for part in parts)):
            if part.isdecimal() and 1 <= int(part) <= len(self.clusters):
                chosen.add(int(part) - 1)
            elif part in names:
                chosen.add(names[part])
            else:
                raise TartuiError(
                    f"no cluster '{part}'. Give auto, all, or 1 to {len(self.clusters)}"
                )
        if not chosen:
            raise TartuiError("no cluster chosen. Give auto, all, or numbers such as 3,7")
        return chosen

    def describe(self, chosen: set[int]) -> str:
        return "; ".join(f"{number + 1} {self.clusters[number].name}" for number in sorted(chosen))
