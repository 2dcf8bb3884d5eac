"""Threads among synthetic mails whose true threads are known, and the time that they take.

Half of the threads have lost their headers, as in a load file. A third share one of a few
subjects and openings. Every mail has a signature and a disclaimer, and one in twenty is missing.
"""

import argparse
import json
import random
from collections import Counter
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from pathlib import Path

from common import SCRATCH, TARTUI, measure, read_rows

USUAL = ["Weekly report", "Meeting", "Invoice", "Question", "Update", "Prices"]
OPENING = "Hi all, please find below the latest on this."
DISCLAIMER = (
    "This message is confidential and meant for the named recipient only. If you have received it "
    "in error, please tell the sender and delete it. Do not copy it or disclose what it says."
)


def conversation(words, thread, chance):
    """Each mail's headers and text."""
    is_usual, has_ids = chance.random() < 1 / 3, chance.random() < 0.5
    subject = chance.choice(USUAL) if is_usual else " ".join(chance.choices(words, k=5))
    time = datetime(2020, 1, 1, tzinfo=UTC) + timedelta(minutes=5 * thread)
    sent = []
    for number in range(chance.choice([1, 1, 2, 3, 4, 6])):
        person, time = chance.randrange(40), time + timedelta(minutes=chance.randrange(1, 3000))
        said = " ".join(chance.choices(words, k=chance.choice([8, 30, 100])))
        opening = f"{OPENING}\n" if is_usual and not number else ""
        text = f"{opening}{said}\n\nPerson {person}\nSales, Acme Ltd\n\n{DISCLAIMER}"
        headers = {"From": f"p{person}@example.org", "Date": format_datetime(time)}
        headers |= {"To": f"thread{thread}@example.org", "Subject": "Re: " * bool(sent) + subject}
        if has_ids:
            headers["Message-ID"] = f"<{thread}.{number}@example.org>"
        if sent:
            earlier, quoted = chance.choice(sent[-2:])
            if has_ids:
                headers["In-Reply-To"] = earlier["Message-ID"]
                headers["References"] = f"{earlier.get('References', '')} {earlier['Message-ID']}"
            if person % 2:
                text += f"\n\nOn {earlier['Date']}, {earlier['From']} wrote:\n"
                text += "\n".join(f"> {line}" for line in quoted.split("\n"))
            else:
                text += f"\n\n-----Original Message-----\nFrom: {earlier['From']}\n"
                text += f"Sent: {earlier['Date']}\nSubject: {earlier['Subject']}\n\n{quoted}"
        sent.append((headers, text))
    return sent


def write_mailbox(path, words, count):
    """Returns each mail's true thread."""
    chance, threads, thread = random.Random(0), [], 0
    with path.open("w", encoding="ascii") as file:
        while len(threads) < count:
            for headers, text in conversation(words, thread := thread + 1, chance):
                if chance.random() > 0.05:
                    head = "".join(f"{name}: {value}\n" for name, value in headers.items())
                    file.write(f"From a Mon Jan  1 10:00:00 2024\n{head}\n{text}\n\n")
                    threads.append(thread)
    return threads


def errors(true, found):
    """The mails in another's thread, and those apart from the greater part of their own."""
    pairs = Counter(zip(true, found, strict=True))
    largest = [Counter(), Counter()]
    for pair, size in pairs.items():
        for side, key in zip(largest, pair, strict=True):
            side[key] = max(side[key], size)
    return len(true) - largest[1].total(), len(true) - largest[0].total()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of real data")
    parser.add_argument("--mails", type=int, default=100_000)
    given = parser.parse_args()
    news = read_rows(given.data / "news" / "reuters.csv")[:3000]
    words = [w for row in news for w in row["text"].split() if w.isascii() and w.isalnum()]
    true = write_mailbox(SCRATCH / "a.mbox", words, given.mails)
    adding = measure(*TARTUI, "add", "a.tartui", "a.mbox")[0]
    seconds, memory, output = measure(*TARTUI, "threads", "a.tartui", "--json")
    found = list(range(len(true)))
    for thread in json.loads(output)["threads"]:
        for mail in thread["mails"]:
            found[int(mail["id"].rpartition("#")[2]) - 1] = thread["id"]
    joined, parted = errors(true, found)
    print(f"{len(true):,} mails: {joined:,} in a wrong thread, {parted:,} apart from their own")
    print(f"Threads and near-duplicates {seconds:.1f} s, {memory:.0f} MB; adding {adding:.1f} s")
