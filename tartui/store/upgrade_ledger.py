"""The ledger's part of the migration from format 2."""

from sqlite3 import Connection


def upgrade_ledger(connection: Connection) -> None:
    connection.execute("CREATE INDEX decisions_by_topic ON decisions (topic)")
