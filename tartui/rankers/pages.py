"""What a page's place in its file says about it, beyond its words.

Weights are in units of the gap between the relevant and the irrelevant documents' scores.
"""

from dataclasses import dataclass

import numpy as np

from tartui.features.collection import Features, kept
from tartui.features.corpus import Corpus
from tartui.features.query import bm25
from tartui.model.arrays import Floats, Ints, Mask
from tartui.rankers.base import Evidence

_AFTER, _BEFORE = 0.25, 0.15  # a section is mostly found by its first page, and runs on
_DECAY, _REACH = 0.6, 4  # of those, with each further page
_CONTEXT = 0.3  # the adjacent pages' own scores
_QUERY = 1.0  # in a file without finds, which may word the subject its own way
_QUERY_HALVES_AT = 10  # files with finds: by then the labels know the wordings
_HEADINGS = 0.5  # a match in the headings, against 1 for the page as a whole
_SEARCHED_FILE = 0.15  # against a file that has had its find
_POSITION = 0.25
_LISTING = 0.5  # against contents and index pages, which name every subject

_PLACES, _PLACE_SPREAD = 32, 0.15
_ENDS = 0.07  # of a file, where contents and index are looked for
_FEWEST_REFERENCES, _REFERENCE_SHARE = 6, 0.13


@dataclass(frozen=True)
class PagePositions:
    """`files` numbers the runs of consecutive pages; a document that is no page is a run of one."""

    is_page: Mask
    files: Ints
    lengths: Ints  # the last page number of each document's file
    places: Ints  # finer near the front, where ten pages more is a different part of the book


@kept("page-layout")
def page_positions(features: Features) -> PagePositions | None:
    """None for a collection without pages."""
    pages = features.pages
    if not pages.any():
        return None
    opens = np.append(True, (pages[1:] != pages[:-1] + 1) | (pages[1:] <= 1))
    files = np.cumsum(opens) - 1
    lengths = np.maximum(pages[np.append(opens[1:], True)], 1)[files]
    places = _PLACES * np.sqrt(np.maximum(pages - 0.5, 0) / lengths)
    return PagePositions(pages > 0, files, lengths, places.astype(np.intp))


def with_page_structure(
    features: Features, evidence: Evidence, scores: Floats, gap: float, weight: float = 1.0
) -> Floats:
    """The scores, moved by nearness to finds, position, headings and being contents or index."""
    pages = page_positions(features)
    if pages is None or not weight:
        return scores
    all_found = evidence.rows[evidence.relevant]
    found = all_found[pages.is_page[all_found]]
    finds = np.bincount(pages.files[found], minlength=pages.files[-1] + 1)
    listings = listing_pages(features)

    bonus = _CONTEXT * _beside(pages, scores - np.median(scores[:: len(scores) // 999 + 1])) / gap
    bonus -= _SEARCHED_FILE * (finds > 0)[pages.files]
    bonus -= _LISTING * (1 - listings[all_found].mean()) * listings
    if len(found):
        bonus += _nearness(pages, found) + _POSITION * _position(pages, found, finds)
    if evidence.query:
        trust = len(found) / len(all_found) / (1 + np.count_nonzero(finds) / _QUERY_HALVES_AT)
        bonus += (_QUERY * trust / (1 + finds))[pages.files] * query_match(features, evidence.query)
    return np.asarray(scores + weight * gap * bonus * pages.is_page, scores.dtype)


@kept("page-match")
def query_match(features: Features, query: str) -> Floats:
    """BM25, from 0 to 1. On a page, headings count more, and contents and index count little."""
    pages, whole = page_positions(features), bm25(features, query)
    if pages is None:
        return whole
    headed = (whole + _HEADINGS * bm25(_headings(features), query)) / (1 + _HEADINGS)
    headed[listing_pages(features)] /= 4
    return np.where(pages.is_page, headed, whole)


@kept("listing-pages", on_disk=True)
def listing_pages(features: Features) -> Mask:
    """Contents and index pages: at an end of the file, and dense with its page numbers."""
    listings, pages = np.zeros(len(features), bool), page_positions(features)
    if pages is None:
        return listings
    words = features.words
    values = np.array([int(t) if t.isdecimal() and len(t) < 7 else 0 for t in words.terms], int)
    depth = np.minimum(features.pages - 1, pages.lengths - features.pages)
    for row in np.flatnonzero(pages.is_page & (depth < 2 + _ENDS * pages.lengths)).tolist():
        numbers = values[words.tokens[words.bounds[2 * row + 1] : words.bounds[2 * row + 2]]]
        references = numbers[(numbers > 0) & (numbers <= pages.lengths[row])].tolist()
        dense = len(references) > _REFERENCE_SHARE * len(numbers)
        listings[row] = dense and len(set(references)) >= _FEWEST_REFERENCES
    return listings


@kept("headings")
def _headings(features: Features) -> Features:
    """The same documents with nothing but their titles, which for pages are their headings."""

    def titles() -> Corpus:
        words = features.words
        used, tokens = np.unique(words.tokens[words.title_mask()], return_inverse=True)
        lengths = np.diff(words.bounds)
        lengths[1::2] = 0
        terms = [words.terms[term] for term in used.tolist()]
        return Corpus(tokens.astype(np.int32), np.append(0, np.cumsum(lengths)), terms)

    return Features(lambda: features.derived("title-words", titles), features.pages)


def _beside(pages: PagePositions, values: Floats) -> Floats:
    """The mean of the values on the page before and the page after."""
    joined = pages.files[1:] == pages.files[:-1]
    total = np.zeros(len(values))
    total[1:] += values[:-1] * joined
    total[:-1] += values[1:] * joined
    return total / 2


def _nearness(pages: PagePositions, found: Ints) -> Floats:
    total = np.zeros(len(pages.files))
    for direction, weight in ((1, _AFTER), (-1, _BEFORE)):
        nearest = np.zeros(len(total))
        for distance in range(_REACH, 0, -1):
            rows = found + direction * distance
            inside = (rows >= 0) & (pages.files.take(rows, mode="clip") == pages.files[found])
            nearest[rows[inside & (rows < len(total))]] = weight * _DECAY ** (distance - 1)
        total += nearest
    return total


def _position(pages: PagePositions, found: Ints, finds: Ints) -> Floats:
    """How usual each page's position is among the finds, each file having one vote."""
    votes = np.bincount(pages.places[found], 1 / finds[pages.files[found]], _PLACES)
    apart = np.subtract.outer(np.arange(_PLACES), np.arange(_PLACES)) / _PLACES
    density = np.exp(-0.5 * (apart / _PLACE_SPREAD) ** 2) @ votes / (votes.sum() + 1)
    return np.asarray((density - density.mean())[pages.places])
