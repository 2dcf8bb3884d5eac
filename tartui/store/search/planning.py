"""A search's tree as one query of the index, with exactly the same meaning."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import product
from math import log, prod

from tantivy import Occur, Query

from tartui.model.query import fields
from tartui.model.query.judged import NamedRows
from tartui.model.query.periods import typed_range
from tartui.model.query.places import FieldText
from tartui.model.query.tree import And, Near, Node, Not, Or, SoughtWord, Term, terms_of
from tartui.store.database import Database
from tartui.store.documents.rows import whole_documents
from tartui.store.search.entries import SCHEMA, VALUES, address_key, place_of_field, value_key
from tartui.store.search.lookup import IndexLookup

_Slot = tuple[SoughtWord, ...]  # the words of which any may stand at one place

_EVERYTHING = Query.const_score_query(Query.all_query(), 0)
_TITLE_WEIGHT = 3.0
_MOST_SCORED_FORMS = 30
_MOST_PHRASES = 400
_MOST_SPELLED_OUT = 100  # phrases in place of one with patterns, which is slower to start
# Within tantivy's limits on the terms of a phrase, and on the states of a pattern.
_MOST_FORMS, _LONGEST_PATTERN = 16_000, 900
_NUMBERED = re.compile(r"[a-zA-Z][\w.-]*\d{5}[\w.-]*|\d{6,}|\d[\d-]{9,}")  # as NCT01234567


class _BeyondIndex(Exception):
    """The index can only narrow this down, so texts have to be read."""


def _any(queries: Iterable[Query]) -> Query:
    return _joined(Occur.Should, list(queries))


def _joined(occur: Occur, queries: Sequence[Query]) -> Query:
    if len(queries) <= 1:
        return queries[0] if queries else Query.empty_query()
    return Query.boolean_query([(occur, query) for query in queries])


def _one_of(field: str, values: Sequence[object]) -> Query:
    return Query.term_set_query(SCHEMA, field, values)


class QueryPlanner:
    def __init__(
        self,
        database: Database,
        lookup: IndexLookup,
        columns: Iterable[str],
        named: Mapping[Term, NamedRows],
    ) -> None:
        """`named` answers for the terms whose fields are not in the index."""
        self._database, self._lookup, self._named = database, lookup, named
        self._columns = list(columns)
        self._known_forms: dict[tuple[str, SoughtWord], dict[str, int]] = {}

    def query(self, node: Node) -> Query:
        match node:
            case Or(parts):
                return _any([self.query(part) for part in parts])
            case And() | Not():
                parts = node.parts if isinstance(node, And) else (node,)
                clauses = []
                for part in parts:
                    occur, sought = Occur.Must, part
                    if isinstance(part, Not):
                        occur, sought = Occur.MustNot, part.part
                    clauses.append((occur, self.query(sought)))
                if all(isinstance(part, Not) for part in parts):
                    clauses.append((Occur.Must, _EVERYTHING))
                return Query.boolean_query(clauses)
            case Term() if (whole := self._by_value(node)) is not None:
                return whole
            case Term() if node.doi and not node.field:
                in_words = self._by_words(Term(node.doi, quoted=True))
                return _any([Query.boost_query(self._whole("doi", node.doi), 1_000), in_words])
            case Term() if not node.field and _NUMBERED.fullmatch(node.text.rstrip("*")):
                places = ("", "file", *self._columns)
                return _any(self._by_words(Term(node.text, node.quoted, each)) for each in places)
        return self._by_words(node)

    def _by_value(self, term: Term) -> Query | None:
        field = term.field
        if field in fields.OUTSIDE:
            rows, all_others = self._named[term]
            listed = _one_of("row", rows)
            return _EVERYTHING.and_must_not_match(listed) if all_others else listed
        if field in fields.DATES:
            start, end = typed_range(term.text)
            periods = self._lookup.periods(field).items()
            return _one_of(VALUES, [k for k, (a, b) in periods if start <= a and b <= end])
        if field in fields.WHOLE:
            return self._whole(field, (field == "doi" and term.doi) or term.text)
        if field == "file" and (key := value_key(field, term.text)) in self._lookup.values(key):
            return _one_of(VALUES, [key])
        if term.address:
            return _one_of(
                VALUES,
                [address_key(each, term.address) for each in fields.searched_for(term.field)],
            )
        return None

    def _whole(self, field: str, value: str) -> Query:
        key = value_key(field, value)
        if not value.endswith("*"):
            return _one_of(VALUES, [key])
        if len(key.encode()) > _LONGEST_PATTERN:
            return _one_of(VALUES, self._lookup.values(key[:-1]))
        literal = "".join(f"\\x{{{ord(character):x}}}" for character in key[:-1])
        return Query.regex_query(SCHEMA, VALUES, f"{literal}.*")

    def _by_words(self, node: Term | Near) -> Query:
        queries = []
        for field in dict.fromkeys(
            each for term in terms_of(node) for each in fields.searched_for(term.field)
        ):
            try:
                query = self._exactly(field, node)
            except _BeyondIndex:
                query = self._by_reading(field, node)
            if query is not None:
                queries.append(
                    Query.boost_query(query, _TITLE_WEIGHT) if field == "title" else query
                )
        return _any(queries)

    def _forms(self, field: str, word: SoughtWord) -> dict[str, int]:
        if (field, word) not in self._known_forms:
            self._known_forms[field, word] = self._lookup.forms(field, word)
        return self._known_forms[field, word]

    def _exactly(self, field: str, node: Term | Near) -> Query | None:
        if isinstance(node, Term):
            runs = self._runs(field, node)
            return self._phrase(field, list(enumerate(runs[0]))) if runs else None
        ones, others = (self._runs(field, part) for part in node.parts)
        phrases: list[tuple[list[tuple[int, _Slot]], int]] = []
        for one, other in product(ones, others):
            for left, right in ((one, other), (other, one)):
                for gap, slop in _gaps(node.distance, len(left) == len(right) == 1):
                    phrases.append(([*enumerate(left), *enumerate(right, len(left) + gap)], slop))
            if len(phrases) > _MOST_PHRASES:
                raise _BeyondIndex
        return _any([self._phrase(field, *phrase) for phrase in phrases]) if phrases else None

    def _runs(self, field: str, node: Node) -> list[list[_Slot]]:
        """The runs of words that it can be in this field. Single words share one."""
        if isinstance(node, Or):
            runs = [run for part in node.parts for run in self._runs(field, part)]
            singles = tuple(word for run in runs if len(run) == 1 for word in run[0])
            return [run for run in runs if len(run) > 1] + ([[singles]] if singles else [])
        if not isinstance(node, Term):
            raise _BeyondIndex
        if field not in fields.searched_for(node.field) or not all(
            self._forms(field, w) for w in node.words
        ):
            return []
        if node.symbols:
            raise _BeyondIndex
        return [[(word,) for word in node.words]]

    def _phrase(self, field: str, slots: list[tuple[int, _Slot]], slop: int = 0) -> Query:
        place, label = place_of_field(field)
        if len(slots) == 1:
            return self._word(field, slots[0][1][0])
        forms = [{f for word in slot for f in self._forms(field, word)} for _, slot in slots]
        if prod(map(len, forms)) <= _MOST_SPELLED_OUT:
            places = [at for at, _ in slots]
            phrases = (zip(places, terms, strict=True) for terms in product(*map(sorted, forms)))
            spelled = [Query.phrase_query(SCHEMA, place, list(each), slop) for each in phrases]
            return _any(spelled)
        patterns = [
            (at, f"{label}({'|'.join(self._pattern(field, word) for word in slot)})")
            for at, slot in slots
        ]
        longest = max(len(pattern.encode()) for _, pattern in patterns)
        if sum(map(len, forms)) > _MOST_FORMS or longest > _LONGEST_PATTERN:
            raise _BeyondIndex
        return Query.regex_phrase_query(SCHEMA, place, list(patterns), slop)

    def _pattern(self, field: str, word: SoughtWord) -> str:
        """Words hold no character that means something in a pattern."""
        if word.prefix:
            return f"{word.letters}.*"
        skipped = len(place_of_field(field)[1] + word.start)
        return f"{word.start}({'|'.join(form[skipped:] for form in self._forms(field, word))})"

    def _word(self, field: str, word: SoughtWord) -> Query:
        """A rare form of a common word weighs no more than the word does."""
        place, forms = place_of_field(field)[0], self._forms(field, word)
        weight = self._rarity(sum(forms.values()))
        if len(forms) > _MOST_SCORED_FORMS:
            start = f"{place_of_field(field)[1]}{word.letters}.*"
            every = (
                Query.regex_query(SCHEMA, place, start) if word.prefix else _one_of(place, [*forms])
            )
            return Query.const_score_query(every, weight)
        return _any(
            Query.boost_query(
                Query.term_query(SCHEMA, place, form, "freq"), weight / self._rarity(n)
            )
            for form, n in forms.items()
        )

    def _rarity(self, count: int) -> float:
        """As BM25 has it."""
        return log(1 + (max(self._lookup.size - count, 0) + 0.5) / (count + 0.5))

    def _by_reading(self, field: str, node: Term | Near) -> Query:
        possible = self._possible(field, node)
        candidates = sorted(self._lookup.hits(possible).all().tolist())
        found = whole_documents(self._database, candidates)
        texts = ((row, fields.texts_of(document).get(field, "")) for row, _, document in found)
        rows = [row for row, text in texts if FieldText(field, text).holds(node)]
        return _joined(Occur.Must, [possible, _one_of("row", rows)])

    def _possible(self, field: str, node: Node) -> Query:
        """Whatever has the words, wherever they stand."""
        if isinstance(node, Or | Near):
            parts = [self._possible(field, part) for part in node.parts]
            return _joined(Occur.Should if isinstance(node, Or) else Occur.Must, parts)
        assert isinstance(node, Term)
        return _joined(Occur.Must, [self._word(field, word) for word in node.words])


def _gaps(distance: int, single_words: bool) -> list[tuple[int, int]]:
    """Pairs of (words between, slop) that together allow from 0 to `distance` - 1 words between.

    Slop lets a word stand that far to either side of its place. In a longer phrase it would part
    the other words too.
    """
    if not single_words:
        return [(gap, 0) for gap in range(distance)]
    slop = (distance - 1) // 2
    return [(gap, slop) for gap in {slop, distance - 1 - slop}]
