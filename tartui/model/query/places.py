"""Where a text answers a search: to show the hits, and to check what the index cannot tell."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import cached_property

from tartui.model.query.fields import searched_for
from tartui.model.query.tree import Near, Node, Or, Term
from tartui.model.query.words import placed_words, spaced_words, symbols_in

Span = tuple[int, int]  # its end is not included


class FieldText:
    """What a document holds in one field."""

    def __init__(self, field: str, text: str) -> None:
        self._field, self._text = field, text
        self._words = spaced_words(text).split()
        self._unread = placed_words(text)
        self._spans: list[Span] = []

    def holds(self, node: Node) -> bool:
        return any(self._runs(node))

    def hits(self, nodes: Iterable[Node]) -> list[Span]:
        """In characters, and in their order."""
        runs = sorted({run for node in nodes for run in self._runs(node)})
        return [(self._span(first)[0], self._span(end - 1)[1]) for first, end in runs]

    def first_hit(self, nodes: Iterable[Node]) -> int | None:
        first = min((run[0] for node in nodes for run in self._runs(node)), default=None)
        return None if first is None else self._span(first)[0]

    @cached_property
    def _distinct(self) -> set[str]:
        return set(self._words)

    def _span(self, place: int) -> Span:
        """Finding a word's characters is slow, so it goes no further than it must."""
        end = len(self._text)
        while len(self._spans) <= place:
            self._spans.append(next(self._unread, ("", end, end))[1:])
        return self._spans[place]

    def _runs(self, node: Node) -> Iterator[Span]:
        """In words."""
        match node:
            case Term() if self._field in searched_for(node.field):
                yield from self._runs_of_term(node)
            case Or(parts):
                for part in parts:
                    yield from self._runs(part)
            case Near((one, other), distance):
                if ones := sorted(set(self._runs(one))):
                    others = sorted(set(self._runs(other)))
                    yield from _followed(ones, others, distance)
                    yield from _followed(others, ones, distance)

    def _runs_of_term(self, term: Term) -> Iterator[Span]:
        if not term.words or any(symbol not in self._text for symbol in "".join(term.symbols)):
            return
        forms = [set(filter(word.matches, self._distinct)) for word in term.words]
        if not all(forms):
            return
        words, count = self._words, len(forms)
        for first in [at for at, word in enumerate(words) if word in forms[0]]:
            run = words[first : first + count]
            fits = len(run) == count and all(map(set.__contains__, forms, run))
            if fits and self._has_symbols(term.symbols, first):
                yield first, first + count

    def _has_symbols(self, wanted: list[str], first: int) -> bool:
        for number, symbols in enumerate(wanted):
            if not symbols:
                continue
            place = first + number
            start = self._span(place - 1)[1] if place else 0
            gap = "".join(self._text[start : self._span(place)[0]].split())
            if number == 0:
                fits = gap.endswith(symbols)
            elif number == len(wanted) - 1:
                fits = gap.startswith(symbols)
            else:
                fits = symbols_in(gap) == symbols
            if not fits:
                return False
        return True


def _followed(earlier: list[Span], later: list[Span], distance: int) -> Iterator[Span]:
    for first, end in earlier:
        within = later[bisect_left(later, (end, 0)) : bisect_left(later, (end + distance, 0))]
        yield from ((first, last) for _, last in within)
