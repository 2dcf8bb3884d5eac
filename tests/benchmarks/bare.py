"""The peers of `jobs.py`: adding and exporting with the standard library alone."""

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


if __name__ == "__main__":
    job, table, path = sys.argv[1:]
    {"add": add, "export": export}[job](Path(table), sqlite3.connect(path))
