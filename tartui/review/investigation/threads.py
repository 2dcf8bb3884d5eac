"""Which mails are one conversation, which answers which, and which hold all of its text."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence, Set
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

import scipy

from tartui.review.investigation.mails import MailHead
from tartui.review.investigation.quoting import MailText, bare_subject, has_prefix
from tartui.review.investigation.shingles import words_of

_OPENING = 6  # words that a quote is looked up by
_LONG_OPENING = 30  # for mails that all begin in the same way
_STOCK = 3  # texts
_REACH = 8  # forerunners, and mails just before it, that one mail is compared with
_Words = tuple[str, ...]


class ThreadPlace(NamedTuple):
    row: int
    answers: int | None  # the nearest forerunner that is in the project
    covered_by: int | None  # an inclusive mail that holds all of it; None if it is one itself


class Threading:
    def __init__(
        self,
        mails: Sequence[MailHead],
        text_of: Callable[[int], str],
        attached: Mapping[int, frozenset[Hashable]],
    ) -> None:
        """`attached` tells each mail's attachments apart by their content."""
        self._mails = {m.row: m for m in sorted(mails, key=lambda m: (m.sent, m.row))}
        self._text = lru_cache(64)(lambda row: MailText(text_of(row)))
        self._attached = attached
        self._joined = scipy.cluster.hierarchy.DisjointSet(self._mails)
        self._answers: dict[int, int] = {}

    def threads(self) -> Iterator[list[ThreadPlace]]:
        """Those of two mails or more, each in the order of its conversation."""
        self._follow_headers()
        by_subject = defaultdict(list)
        for mail in self._mails.values():
            by_subject[bare_subject(mail.subject)].append(mail.row)
        for rows in by_subject.values():
            if len(rows) > 1:
                self._follow_quotes(rows)
        members = defaultdict(list)
        for row in self._mails:
            members[self._joined[row]].append(row)
        return (self._placed(rows) for rows in members.values() if len(rows) > 1)

    def _follow_headers(self) -> None:
        owners: dict[str, MailHead] = {}
        for mail in self._mails.values():
            first = owners.setdefault(mail.message_id, mail) if mail.message_id else mail
            # Some programs give every mail the same id.
            if (first.sent, first.subject) == (mail.sent, mail.subject):
                self._joined.merge(first.row, mail.row)
        first_to_name = {name: mail.row for name, mail in owners.items()}
        for mail in self._mails.values():
            for name in mail.answers:
                self._joined.merge(first_to_name.setdefault(name, mail.row), mail.row)
                if name in owners:
                    self._answers.setdefault(mail.row, owners[name].row)

    def _follow_quotes(self, rows: list[int]) -> None:
        """Among mails of one subject, oldest first, for those that the headers leave alone."""
        waiting = {row for row in rows if row not in self._answers and self._quotes(row)}
        if not waiting:
            return
        stock = _stock_lines(self._text(row).own for row in rows)
        sought: set[_Words] = set()
        first_to_quote: dict[int, int] = {}
        for row in filter(waiting.__contains__, rows):
            sought.update(key for quote in self._quotes(row) for key in _openings(quote))
            for text in self._text(row).quotes[:_REACH]:  # of a missing mail too
                words = tuple(words_of(text))
                if len(words) >= 2 * _OPENING and not stock.issuperset(_lines(text)):
                    self._joined.merge(first_to_quote.setdefault(hash(words), row), row)
        writers: defaultdict[_Words, deque[int]] = defaultdict(lambda: deque(maxlen=_REACH))
        # A reply without a date cannot be taken for the oldest.
        for row in sorted(rows, key=lambda r: r in waiting and not self._mails[r].sent):
            if not waiting:
                break
            if row in waiting:
                waiting.remove(row)
                self._find_quoted(row, writers, stock)
            own = self._own(row)
            for run in sought & (_runs(own, _OPENING) | _openings(own)):
                writers[run].append(row)

    def _own(self, row: int) -> _Words:
        return tuple(words_of(self._text(row).own))

    def _quotes(self, row: int) -> list[_Words]:
        """A reply or forward without any marks may quote from one of its first paragraphs on."""
        text = self._text(row)
        quotes = text.quotes[:_REACH]
        if not quotes and has_prefix(self._mails[row].subject):
            paragraphs = text.own.split("\n\n", 3)
            tails = (tuple(words_of(" ".join(paragraphs[n:]))) for n in range(len(paragraphs)))
            return [tail for tail in tails if len(tail) >= _OPENING]
        return [words for quote in quotes if len(words := tuple(words_of(quote))) > 2]

    def _find_quoted(self, row: int, writers: Mapping[_Words, deque[int]], stock: Set[str]) -> None:
        is_marked = bool(self._text(row).quotes)
        for quote in self._quotes(row):
            runs, best, most = _runs(quote, 3), None, 0.0
            alike = {writer for key in _openings(quote) for writer in writers.get(key, ())}
            for writer in sorted(alike, key=lambda other: (self._mails[other].sent, other)):
                own = _runs(self._own(writer), 3)
                if (likeness := len(runs & own) / len(runs | own)) < most:
                    continue
                # Without marks, a shared signature or disclaimer must not pass for a quote.
                if own <= runs or (is_marked and self._is_cut_from(writer, runs, own, stock)):
                    best, most = writer, likeness
            if best is not None:
                self._answers[row] = best
                self._joined.merge(best, row)
                return

    def _is_cut_from(
        self, writer: int, quote: set[_Words], own: set[_Words], stock: Set[str]
    ) -> bool:
        """Whether the quote and the mail share much besides the lines that many mails have."""
        stretches = groupby(_lines(self._text(writer).own), stock.__contains__)
        usual = set[_Words]()
        for is_stock, lines in stretches:
            if is_stock:
                usual |= _runs(tuple(words_of(" ".join(lines))), 3)
        shared = len((quote & own) - usual)
        return shared > 0 and 2 * shared >= min(len(quote - usual), len(own - usual))

    def _placed(self, rows: list[int]) -> list[ThreadPlace]:
        order = self._in_order(rows)
        covered: dict[int, int] = {}
        places = {row: place for place, row in enumerate(order)}
        for place, row in enumerate(order):
            forerunners = list(self._forerunners(row))
            for other in {*forerunners, *order[max(0, place - _REACH) : place]}:
                if other not in covered and self._covers(row, other, other in forerunners):
                    covered[other] = row
        for row in sorted(covered, key=places.__getitem__, reverse=True):
            covered[row] = covered.get(covered[row], covered[row])
        return [ThreadPlace(row, self._answers.get(row), covered.get(row)) for row in order]

    def _in_order(self, rows: list[int]) -> list[int]:
        """By time, but never a reply before what it answers, whatever a clock said."""
        order: dict[int, None] = {}
        for row in rows:
            chain: dict[int, None] = {}
            next_up: int | None = row
            while next_up is not None and next_up not in order and next_up not in chain:
                chain[next_up] = None
                next_up = self._answers.get(next_up)
            if next_up in chain:  # the headers run in a circle
                del self._answers[next(reversed(chain))]
            order.update(dict.fromkeys(reversed(chain)))
        return list(order)

    def _forerunners(self, row: int) -> Iterator[int]:
        for _ in range(_REACH):
            if row not in self._answers:
                return
            yield (row := self._answers[row])

    def _covers(self, later: int, earlier: int, is_forerunner: bool) -> bool:
        none = frozenset[Hashable]()
        if not self._attached.get(earlier, none) <= self._attached.get(later, none):
            return False
        text, other = self._text(later), self._text(earlier)
        if not is_forerunner and (not other.is_distinctive or other.own == text.own):
            return False  # two people may well give the same answer
        return text.quotes_all_of(other)


def _lines(text: str) -> list[str]:
    return list(filter(None, text.split("\n")))


def _stock_lines(texts: Iterable[str]) -> set[str]:
    """Those that several different texts have, such as a greeting, a signature or a disclaimer."""
    counts = Counter(line for text in set(texts) for line in set(_lines(text)))
    return {line for line, count in counts.items() if count >= _STOCK}


def _openings(words: _Words) -> set[_Words]:
    return {words[:_OPENING], words[:_LONG_OPENING]}


def _runs(words: _Words, length: int) -> set[_Words]:
    return set(zip(*(words[start:] for start in range(length)), strict=False))
