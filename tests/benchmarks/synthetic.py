"""Large synthetic collections, recombined from the sentences of real reviews."""

import csv
import random
import re
import string
import sys
from pathlib import Path

csv.field_size_limit(10**8)
_HEAPS_EXPONENT = 0.47  # the vocabulary of the real reviews grows about as tokens to this power


def write_collection(data, size, path):
    """Each abstract takes sentences from three real ones of one review and one label.

    Recombining adds no words, so some are replaced by made-up ones, at the rate at which Heaps'
    law says that new words would turn up. Titles join the halves of two real ones.
    """
    rng, groups, words, tokens = random.Random(0), [], set(), 0
    for number, file in enumerate(sorted((data / "screening").glob("*.csv"))):
        with file.open(encoding="utf-8") as opened:
            rows = list(csv.DictReader(opened))
        by_label = {"0": [], "1": []}
        for row in rows:
            sentences = re.split(r"(?<=\.) +", row["abstract"])
            by_label[row["label"]].append((row["title"].split(), sentences))
            found = re.findall(r"\w+", row["abstract"].lower())
            words.update(found)
            tokens += len(found)
        groups += [(number, row["label"], by_label[row["label"]]) for row in rows]
    real, made_up = len(groups), []
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(["id", "title", "abstract", "source", "label"])
        for number in range(size):
            source, label, group = rng.choice(groups)
            (head, first), (tail, second), (_, third) = rng.choices(group, k=3)
            sentences = [s for part in (first, second, third) for s in part if rng.random() < 1 / 3]
            while len(words) + len(made_up) < len(words) * ((number + 1) / real) ** _HEAPS_EXPONENT:
                made_up.append("".join(rng.choices(string.ascii_lowercase, k=rng.randint(5, 11))))
                sentences.append(made_up[-1])
            sentences += rng.choices(made_up, k=2) if made_up else []
            title = " ".join(head[: len(head) // 2] + tail[len(tail) // 2 :])
            relevant = int(source < 3 and label == "1")
            writer.writerow([number + 1, title, " ".join(sentences), source, relevant])
    return path


if __name__ == "__main__":
    write_collection(Path(sys.argv[1]), int(sys.argv[2]), Path(sys.argv[3]))
