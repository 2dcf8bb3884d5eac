"""The peers of `jobs.py` and `results.py`, with the standard library alone."""

import csv
import sqlite3
import sys
from pathlib import Path

csv.field_size_limit(10**8)


def add(table, database):
    with table.open(encoding="utf-8", newline="") as file, database:
        rows = csv.reader(file)
        columns = ", ".join(next(rows))
        database.execute(f"CREATE TABLE records ({columns})")
        marks = ", ".join("?" * len(columns.split()))
        database.executemany(f"INSERT INTO records VALUES ({marks})", rows)
        database.execute(
            "CREATE VIRTUAL TABLE search USING fts5"
            " (title, abstract, content = records, tokenize = porter)"
        )
        database.execute("INSERT INTO search (search) VALUES ('rebuild')")


def export(table, database):
    with table.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(database.execute("SELECT * FROM records"))


def read(_, database):
    for query in ("SELECT * FROM decisions", "SELECT row, id FROM documents"):
        database.execute(query).fetchall()


def merge(other, database):
    """Copies the entries with new keys. It takes both files to hold the same documents."""
    held = database.execute("SELECT * FROM decisions")
    names = [column[0] for column in held.description][1:]
    keys = {row[names.index("key") + 1] for row in held}
    columns = ", ".join(names)
    theirs = sqlite3.connect(other).execute(f"SELECT key, {columns} FROM decisions")
    with database:
        database.executemany(
            f"INSERT INTO decisions ({columns}) VALUES ({', '.join('?' * len(names))})",
            (cells for key, *cells in theirs if key not in keys),
        )


if __name__ == "__main__":
    job, table, path = sys.argv[1:]
    jobs = {"add": add, "export": export, "read": read, "merge": merge}
    jobs[job](Path(table), sqlite3.connect(path))
