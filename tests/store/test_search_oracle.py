"""Random searches against a reading of every word."""

import random

import pytest
from conftest import write_csv

from tartui.store.search import lookup, planning

FORMS = [["price", "prices", "pricing"], ["fix", "fixed"], ["organ"], ["use", "using"], ["cocoa"]]
FORMS += [["generous"], ["the"], ["ghana"], ["die", "dying"]]
WORDS = [word for forms in FORMS for word in forms]
FIELDS = ["title", "text", "shelf"]


def placed(chance, depth):
    """Part of a search, and a function from words to the (first, last) places where it stands."""
    kind = chance.choice(["word", "exact", "prefix", "phrase", *["or", "near"] * depth])
    if kind in ("or", "near"):
        (left, one), (right, other) = placed(chance, depth - 1), placed(chance, depth - 1)
        if kind == "or":
            return f"({left} OR {right})", lambda words: one(words) | other(words)
        most = chance.randint(1, 7)
        return f"({left} w/{most} {right})", lambda words: {
            (min(a, c), max(b, d))
            for a, b in one(words)
            for c, d in other(words)
            if 1 <= c - b <= most or 1 <= a - d <= most
        }
    word, start = chance.choice(WORDS), chance.choice(WORDS)[: chance.randint(1, 5)]
    starting = [each for each in WORDS if each.startswith(start)]
    second, second_forms = chance.choice([(f"{start}*", starting), ("the", ["the"])])
    typed, slots = {
        "word": (word, [next(forms for forms in FORMS if word in forms)]),
        "exact": (f'"{word}"', [[word]]),
        "prefix": (f"{start}*", [starting]),
        "phrase": (f'"{word} {second}"', [[word], second_forms]),
    }[kind]
    return typed, lambda words: {
        (at, at + len(slots) - 1)
        for at in range(len(words) - len(slots) + 1)
        if all(words[at + step] in slot for step, slot in enumerate(slots))
    }


def random_query(chance, depth):
    """A search, and its meaning as a test of a record."""
    kind = chance.choice(["words", "words", *["and", "or", "not"] * depth])
    if kind == "words":
        typed, places = placed(chance, chance.randint(0, 2))
        if field := chance.choice(["", "", *FIELDS]):
            return f"{field}:{typed}", lambda record: bool(places(record[field]))
        return typed, lambda record: bool(places(record["title"]) or places(record["text"]))
    (left, first), (right, second) = (random_query(chance, depth - 1) for _ in range(2))
    operator = chance.choice([kind, kind.upper(), kind.title()])
    if kind == "not":
        return f"({operator} {left})", lambda record: not first(record)
    join = all if kind == "and" else any
    return f"({left} {operator} {right})", lambda record: join([first(record), second(record)])


@pytest.mark.parametrize("cramped", [False, True])
def test_random_queries_agree_with_brute_force(reviews, monkeypatch, cramped):
    if cramped:  # as with many hits, and with prefixes that have many words
        monkeypatch.setattr(lookup, "RANKED", 5)
        monkeypatch.setattr(lookup, "_HALVED_FROM", 2)
        monkeypatch.setattr(planning, "_MOST_SPELLED_OUT", 1)
        monkeypatch.setattr(planning, "_MOST_FORMS", 5)
        monkeypatch.setattr(planning, "_MOST_SCORED_FORMS", 1)
    chance = random.Random(cramped)
    records = [
        {field: chance.choices(WORDS, k=chance.randint(1, 14)) for field in FIELDS}
        for _ in range(110)
    ]
    cells = [
        [
            "".join(w.title() + chance.choice([" ", ", ", "-"]) for w in words)
            for words in r.values()
        ]
        for r in records
    ]
    review = reviews(write_csv("a.csv", [FIELDS, *cells]))
    for _ in range(200):
        typed, holds = random_query(chance, 2)
        expected = [row for row, record in enumerate(records) if holds(record)]
        assert sorted(review.search(typed)) == expected, typed
