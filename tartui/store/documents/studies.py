"""Which reports a person has linked as being of one study."""

from collections.abc import Iterable

from tartui.model.document import Relation
from tartui.store.database import Database

Pair = tuple[int, int]


def study_links(database: Database) -> list[Pair]:
    sql = "SELECT document, other FROM relations WHERE relation = ? AND NOT removed"
    return [(one, other) for one, other in database.read(sql, (Relation.SAME_STUDY_AS,))]


def set_study_links(database: Database, pairs: Iterable[Pair], removed: bool = False) -> None:
    """Each change raises the link's version, by which copies merge."""
    database.write_many(
        """INSERT INTO relations (document, other, relation, version, removed)
           VALUES (?, ?, ?, 1, ?) ON CONFLICT (document, relation, other) DO UPDATE
           SET version = version + 1, removed = excluded.removed
           WHERE removed != excluded.removed""",
        ((min(pair), max(pair), Relation.SAME_STUDY_AS, removed) for pair in pairs),
    )
