"""`tartui add` on a large CSV and on many small mails, beside the standard library alone.

The peer parses the same files and puts titles and texts into an SQLite full-text index.
"""

import argparse
import csv
import email
import email.policy
import sqlite3
import sys
from pathlib import Path

from common import SCRATCH, TARTUI, collection, measure, report


def peer(source):
    def texts():
        if source.is_dir():
            for path in source.iterdir():
                mail = email.message_from_bytes(path.read_bytes(), policy=email.policy.default)
                yield str(mail["subject"]), mail.get_content()
        else:
            with source.open(encoding="utf-8") as file:
                yield from ((row["title"], row["abstract"]) for row in csv.DictReader(file))

    with sqlite3.connect(source.with_suffix(".sqlite")) as database:
        database.execute("CREATE VIRTUAL TABLE search USING fts5 (title, text, tokenize = porter)")
        database.executemany("INSERT INTO search VALUES (?, ?)", texts())


def mails(table):
    folder = SCRATCH / "mails"
    folder.mkdir()
    with table.open(encoding="utf-8") as file:
        for number, row in enumerate(csv.DictReader(file)):
            subject = " ".join(row["title"].encode("ascii", "ignore").decode().split())
            (folder / f"{number}.eml").write_text(
                f"From: a{number % 50}@example.org\nTo: b@example.org\nSubject: {subject}\n"
                "Date: Mon, 1 Jan 2024 10:00:00 +0000\nContent-Type: text/plain; charset=utf-8\n\n"
                + row["abstract"],
                encoding="utf-8",
            )
    return folder


def compare(what, source):
    seconds, memory, _ = measure(*TARTUI, "add", source.with_suffix(".tartui"), source)
    peer_seconds, peer_memory, _ = measure(sys.executable, __file__, source, "--peer")
    report(f"add {what}", seconds, peer_seconds, "s")
    report(f"add {what}, peak memory", memory, peer_memory, "MB")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of real data")
    parser.add_argument("--records", type=int, default=100_000)
    parser.add_argument("--mails", type=int, default=20_000)
    parser.add_argument("--peer", action="store_true", help=argparse.SUPPRESS)
    given = parser.parse_args()
    if given.peer:
        peer(given.data)
    elif not (given.data / "screening").is_dir():
        print(f"Skipped: {given.data} has no screening folder.")
    else:
        compare(f"{given.records:,} records", collection(given.data, given.records))
        compare(f"{given.mails:,} mails", mails(collection(given.data, given.mails)))
