"""Documents that are nearly the same: versions of one text, and a mail with its forward."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from tartui.model.arrays import Ints
from tartui.review.investigation.quoting import MailText, bare_subject, is_forward
from tartui.review.investigation.shingles import SKETCH, shared_part, shingles_of, sketch_of

LEAST_SHARED = 0.5
_FEWEST_SHINGLES = 8
_BAND = 2  # values of a sketch that must all agree for two texts to be compared
_SLACK = 0.17  # three standard errors of a sketch
_MOST_COMPARED = 3
_FOOTER_PARAGRAPHS, _FOOTER_SUBJECTS = 4, 3


class NearCopy(NamedTuple):
    row: int
    first: int  # of its group
    shared: float  # with the first


class MailBodies:
    """What a mail is compared by: not what it quotes, nor a footer that many mails carry."""

    def __init__(self, mails: Iterable[tuple[str, str]]) -> None:
        """Takes every mail's subject and text."""
        subjects: defaultdict[int, set[int]] = defaultdict(set)
        for subject, text in mails:
            for paragraph in self._message(subject, text)[1:][-_FOOTER_PARAGRAPHS:]:
                if len(seen := subjects[_key(paragraph)]) < _FOOTER_SUBJECTS:
                    seen.add(hash(bare_subject(subject)))
        self._footers = {key for key, seen in subjects.items() if len(seen) == _FOOTER_SUBJECTS}

    @staticmethod
    def _message(subject: str, text: str) -> list[str]:
        """Its paragraphs. A forward stands for the mail that it passes on."""
        parts = MailText(text)
        message = parts.quotes[0] if parts.quotes and is_forward(subject) else parts.own
        return [each for each in message.partition("\n--\n")[0].split("\n\n") if each.strip()]

    def of(self, subject: str, text: str) -> str:
        paragraphs = self._message(subject, text)
        while len(paragraphs) > 1 and _key(paragraphs[-1]) in self._footers:
            paragraphs.pop()
        return "\n".join(paragraphs)


def _key(paragraph: str) -> int:
    return hash("".join(paragraph.split()))


def near_copies(rows: Sequence[int], text_of: Callable[[int], str]) -> Iterator[NearCopy]:
    """Each is like the first of its group, so no chain of small changes joins unlike texts."""
    shingles = lru_cache(256)(lambda place: shingles_of(text_of(rows[place])))
    sketches, usable = np.zeros((len(rows), SKETCH), np.uint32), np.zeros(len(rows), bool)
    for place in range(len(rows)):
        if len(own := shingles(place)) >= _FEWEST_SHINGLES:
            sketches[place], usable[place] = sketch_of(own), True
    places = np.flatnonzero(usable)
    sketches = sketches[places]
    earlier, firsts = _earlier_alike(sketches), np.arange(len(places))
    for n in np.flatnonzero((earlier != firsts[:, None]).any(axis=1)):
        others = np.unique(firsts[earlier[n]])
        others = others[others != n]
        agreed = (sketches[others] == sketches[n]).mean(axis=1)
        for best in np.argsort(-agreed, kind="stable")[:_MOST_COMPARED]:
            if agreed[best] < LEAST_SHARED - _SLACK:
                break
            place, first = int(places[n]), int(places[others[best]])
            if (shared := shared_part(shingles(place), shingles(first))) >= LEAST_SHARED:
                firsts[n] = others[best]
                yield NearCopy(rows[place], rows[first], shared)
                break


def _earlier_alike(sketches: Ints) -> Ints:
    """For each text and band, the last text before it with the same band, or else itself."""
    bands = np.ascontiguousarray(sketches).view(f"u{4 * _BAND}")
    earlier = np.empty(bands.shape, np.int32)
    for number, band in enumerate(bands.T):
        order = np.argsort(band, kind="stable")
        before = np.roll(order, 1)
        earlier[order, number] = np.where(
            (band[before] == band[order]) & (before < order), before, order
        )
    return earlier
