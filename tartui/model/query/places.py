"""Where a text answers a search: to show the hits, and to check what the index cannot tell."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import cached_property

from tartui.model.query.fields import searched_for
from tartui.model.query.tree import Near, Node, Or, Term
from tartui.model.query.words import placed_words, spaced_words, symbols_among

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

    @cached_property
    def _symbols(self) -> dict[int, str]:
        return symbols_among(self._text)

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
        if not term.words or any(
            symbol not in self._text for symbol in "".join(term.symbols.values())
        ):
            return
        forms = [word.forms_among(self._distinct) for word in term.words]
        if not all(forms):
            return
        words, count = self._words, len(forms)
        for first in [at for at, word in enumerate(words) if word in forms[0]]:
            run = words[first : first + count]
            fits = len(run) == count and all(map(set.__contains__, forms, run))
            if fits and self._has_symbols(term, first):
                yield first, first + count

    def _has_symbols(self, term: Term, first: int) -> bool:
        """Others may stand before the first word's symbols, and after the last word's."""
        ends = {0: str.endswith, len(term.words): str.startswith}
        return all(
            ends.get(number, str.__eq__)(self._symbols.get(first + number, ""), symbols)
            for number, symbols in term.symbols.items()
        )


def _followed(earlier: list[Span], later: list[Span], distance: int) -> Iterator[Span]:
    for first, end in earlier:
        within = later[bisect_left(later, (end, 0)) : bisect_left(later, (end + distance, 0))]
        yield from ((first, last) for _, last in within)
