"""What a PDF has in common with records: DOIs, titles, abstracts, authors and its name."""

import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import PurePath

from tartui.duplicates.folding import title_words, words
from tartui.duplicates.profile import Profile
from tartui.duplicates.titles import TitleLikeness, is_distinctive, likeness
from tartui.ingest.full_texts.dois import Claim, doi_key, dois_in
from tartui.ingest.full_texts.front import Front, PrintedTitle
from tartui.ingest.full_texts.record_index import RecordIndex
from tartui.model.document import Document

_PHRASE = 4  # words
_ANOTHER_REPORT = re.compile("protocol|part|followup|update|reply|comment|erratum|correction")
_SAME_ABSTRACT = 0.6  # of its phrases
_HIGH = 12  # lines from the top
_SHORTEST_TITLE = 25  # bytes


class Clues:
    def __init__(self, index: RecordIndex, front: Front, file_name: str) -> None:
        self._index, self._front, self._stem = index, front, PurePath(file_name).stem
        self._dois = dois_in(front, file_name)

    def best_member(self, head: int) -> int:
        keys = {key for doi in self._dois if doi.claim > Claim.CITED for key in doi.readings}
        titles = self.titled[head].spellings if head in self.titled else set()
        fits = {
            row: (doi_key(profile.doi) in keys, profile.title in titles, row == head)
            for row, profile in self._index.members(head).items()
        }
        return max(fits, key=fits.__getitem__)

    def claimed(self, weakest: Claim) -> list[int]:
        """The records whose DOI it gives as its own, at least so firmly."""
        known, dois = self._index.by_doi, (doi for doi in self._dois if doi.claim >= weakest)
        keys = (next((key for key in doi.readings if key in known), "") for doi in dois)
        return list(dict.fromkeys(row for key in keys for row in sorted(known.get(key, ()))))

    def other_doi(self, row: int, weakest: Claim) -> str:
        """One that the PDF gives as its own, and that is not the record's or its figure's."""
        known = [doi_key(profile.doi) for profile in self._index.profiles(row) if profile.doi]
        others = (
            doi.shown
            for doi in self._dois
            if doi.claim >= weakest
            and not any(f"{key} ".startswith(f"{own} ") for key in doi.readings for own in known)
        )
        return next(others, "") if known else ""

    @cached_property
    def titled(self) -> dict[int, PrintedTitle]:
        """The records whose title it has. A longer title beats one that it begins with."""
        found: dict[int, PrintedTitle] = {}
        for page in self._front.pages:
            matches = [
                (title, self._index.by_title[key])
                for title in page.titles()
                for key in title.spellings
                if key in self._index.by_title
            ]
            if matches:
                title, rows = max(matches, key=lambda match: len(match[0].text))
                if (page.heading and 2 * len(title.text) > len(page.heading.text)) or title.alone:
                    found |= dict.fromkeys(sorted(rows), title)
        if any(map(self.is_distinctive, found)):  # a cover's "Editorial" is no rival
            return {row: title for row, title in found.items() if self.is_distinctive(row)}
        for heading in self._front.headings:
            printed = Profile(Document("", heading.text, ""))
            spelt_alike = {
                row: heading
                for row in self.near
                for profile in self._index.profiles(row)
                if likeness(printed, profile) is TitleLikeness.SAME
            }
            if spelt_alike:
                return spelt_alike
        return found or {row: t for row, t in self._half_titled() if self.has_abstract(row)}

    def _half_titled(self) -> Iterator[tuple[int, PrintedTitle]]:
        """Titles that are cut short, or not the most prominent. Only an abstract confirms them."""
        yield from ((row, title) for row, title in self.mentioned.items() if title.start < _HIGH)
        for heading in self._front.headings:
            printed = "".join(title_words(heading.text))
            for whole in self._index.beginning_with(printed):
                if not _ANOTHER_REPORT.search(whole, len(printed)):
                    yield from ((row, heading) for row in sorted(self._index.by_title[whole]))

    @cached_property
    def mentioned(self) -> dict[int, PrintedTitle]:
        """The records whose titles stand on lines of their own, in whatever type."""
        runs = (title for page in self._front.pages for title in page.runs_of_lines())
        known = self._index.by_title
        found = ((row, t) for t in runs for key in t.spellings for row in known.get(key, ()))
        return {row: title for row, title in found if self.is_distinctive(row)}

    @property
    def full_headings(self) -> list[PrintedTitle]:
        """Unlike "Accepted version"."""
        return [title for title in self._front.headings if len(words(title.text)) > 4]

    @cached_property
    def near(self) -> list[int]:
        texts = [heading.text for heading in self._front.headings]
        texts += [title.page.lines[title.start].text for title in self._front.headings]
        texts += [text.partition(":")[side] for text in texts if ":" in text for side in (0, 2)]
        return [row for text in dict.fromkeys(texts) for row in self._index.near(text)]

    @cached_property
    def named(self) -> list[int]:
        """By id or title, which reference managers cut short and put after the author and year."""
        index = self._index
        rows = set(index.by_name.get(self._stem.casefold(), ()))
        for title in {self._stem, re.sub(r"^.*?(?<!\d)(19|20)\d\d(?!\d)", "", self._stem)}:
            for whole in index.beginning_with("".join(title_words(title))):
                rows |= index.by_title[whole]
        return sorted(rows)

    def is_distinctive(self, row: int) -> bool:
        return any(is_distinctive(each, _SHORTEST_TITLE) for each in self._index.profiles(row))

    def abstract_share(self, row: int) -> float | None:
        """How much of the record's abstract the first pages hold. None if it has next to none."""
        shares = []
        for profile in self._index.profiles(row):
            text = profile.text_words[:400]
            starts = range(0, len(text) - _PHRASE, _PHRASE)
            if len(starts) >= 5:
                held = sum("".join(text[at : at + _PHRASE]) in self._front.letters for at in starts)
                shares.append(held / len(starts))
        return max(shares, default=None)

    def has_abstract(self, row: int) -> bool:
        return (self.abstract_share(row) or 0) >= _SAME_ABSTRACT

    def has_author(self, row: int) -> bool:
        """Its first, whose name may have a footnote's number on it."""
        printed = {word.rstrip("0123456789") for word in self._front.own_words[:300]}
        names = (max(p.first_author, key=len, default="") for p in self._index.profiles(row))
        return any(len(name) > 1 and name in printed for name in names)

    def is_about_something_else(self, row: int) -> bool:
        """A title in brackets is a translation, which the PDF would not have."""
        if not any(title.stands_out for title in self.full_headings) or self.has_author(row):
            return False
        for profile in self._index.profiles(row):
            telling = [word for word in profile.title_words if len(word) > 3]
            held = sum(word in self._front.letters for word in telling)
            if profile.document.title.startswith("[") or 3 * held >= 2 * len(telling):
                return False
        return True
