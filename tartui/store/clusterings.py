"""Clusters live in the project, not the cache: users name, split and refer to them by number."""

import json
from collections.abc import Iterable, Mapping
from typing import Any

from tartui.store.database import Database


def load_clusters(database: Database, basis: str) -> list[dict[str, Any]]:
    stored = database.value("SELECT clusters FROM clusterings WHERE basis = ?", (basis,))
    clusters: list[dict[str, Any]] = json.loads(stored or "[]")
    return clusters


def save_clusters(database: Database, basis: str, clusters: Iterable[dict[str, Any]]) -> None:
    sql = "INSERT OR REPLACE INTO clusterings VALUES (?, ?)"
    # One at a time, since no other thread runs while the encoder does.
    database.write(sql, (basis, f"[{', '.join(json.dumps(cluster) for cluster in clusters)}]"))


def basis_in_use(database: Database) -> str:
    """That of the clusters which were shown last, and which numbers therefore refer to."""
    return str(database.value("SELECT basis FROM clustering_in_use") or "")


def save_basis_in_use(database: Database, basis: str) -> None:
    if basis != basis_in_use(database):
        with database.writing() as connection:
            connection.execute("DELETE FROM clustering_in_use")
            connection.execute("INSERT INTO clustering_in_use VALUES (?)", (basis,))


def copy_clusters(other: Database, database: Database, rows: Mapping[int, int]) -> list[str]:
    """For each basis that has none yet; returns those whose clusters are named differently."""
    differing = []
    for (basis,) in other.read("SELECT basis FROM clusterings"):
        theirs, ours = load_clusters(other, basis), load_clusters(database, basis)
        if not ours:
            moved = [{**c, "rows": sorted(rows[row] for row in c["rows"])} for c in theirs]
            save_clusters(database, basis, moved)
        elif [c["name"] for c in theirs] != [c["name"] for c in ours]:
            differing.append(basis)
    return differing
