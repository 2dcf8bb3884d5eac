"""Groups of duplicates now follow from the links. An old one may lack the record that held it."""

from collections import defaultdict
from sqlite3 import Connection

from tartui.model.groups import Link, LinkState, amendments
from tartui.store.upgrades.keys import content_key, document_keys


def upgrade_links(connection: Connection) -> None:
    connection.execute(
        "UPDATE duplicate_links SET version = 1 WHERE verdict IN ('merged', 'apart')"
    )
    sql = "SELECT row, duplicate_of FROM documents WHERE duplicate_of NOT NULL"
    heads, contents = dict(connection.execute(sql)), document_keys(connection)
    links = [
        Link(one, other, LinkState(state), *rest)
        for one, other, state, *rest in connection.execute("SELECT * FROM duplicate_links")
    ]
    members = defaultdict(list)
    for row, head in heads.items():
        members[head].append(row)
    single = {row for link in links for row in link[:2]} - heads.keys() - members.keys()
    groups = [[head, *rest] for head, rest in members.items()] + [[row] for row in single]
    links += [link._replace(version=link.version + 1) for link in amendments(groups, links)]
    connection.executemany(
        "INSERT OR REPLACE INTO duplicate_links VALUES (?, ?, ?, ?, ?, ?)",
        (
            (*link[:5], content_key(sorted(contents.get(row, 0) for row in link[:2])))
            for link in links
        ),
    )
