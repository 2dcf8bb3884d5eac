"""Which record a PDF belongs to. Whatever speaks against a match leaves it to a person."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import PurePath
from typing import NamedTuple

from tartui.duplicates.folding import title_words, words
from tartui.duplicates.profile import Profile
from tartui.duplicates.titles import TitleLikeness, is_distinctive, likeness
from tartui.ingest.full_texts.dois import Claim, PrintedDoi, doi_key, dois_in
from tartui.ingest.full_texts.front import Front, PrintedTitle
from tartui.ingest.full_texts.record_index import RecordIndex
from tartui.model.document import Document

BY_DOI, BY_TITLE, BY_NAME = "DOI", "title", "file name"
_MOST_CANDIDATES = 5
_PHRASE = 4  # words
_SOME_ABSTRACT, _SAME_ABSTRACT = 0.3, 0.6  # of its phrases
_BYLINE, _HIGH, _TITLE_PAGE = 2, 12, 15  # lines
_ANOTHER_REPORT = re.compile("protocol|part|followup|update|reply|comment|erratum|correction")
_ARTICLE_LENGTH = 3000  # characters
_SUPPLEMENT = re.compile(
    r"(?i)\W*((online|electronic|web)[ -](only )?)?(supplement(ary|al)? (online )?(materials?|"
    r"appendix|information|content|data|files?|tables?|figures?|methods|to|for)\b|supplement\W*\d*$|"
    r"supporting information|e?appendi(x|ces)\b|additional file|peer review (file|history|report))"
)
_POINTER = re.compile(r"(?i)\b(available|see|found|online at)\b")  # an article's word on its own
_SUPPLEMENT_NAME = re.compile(
    r"(?i)(?<![a-z])(supp|suppl|supplement(ary|al)?|appendix|mmc\d|moesm\d+|esm|sapp|s00\d)(?![a-z])"
)
_NOTICE = re.compile(
    r"(?i)\W*((authors?|publisher)\W*s?\W* |notice of |in )?(errat(um|a)|corrigend(um|a)|"
    r"corrections?(?= to| for|:|$)|retraction|expression of concern|addendum|reply|re:|"
    r"response(?= to (the )?(letter|comment)| to:|:|$)|comment(s|ary)? (on|to)\b|更正|勘误)"
)
_LETTER = re.compile(
    r"(?im)^\W*((letters? )?to the editors?|dear (editors?|sirs?)|sir\W|correspondence$|"
    r"letters?$|comment(ary)?$|editorial$|we read with)"
)
_SEQUEL = re.compile(
    r"(?i)\W*(part (\d|[ivx]+|one|two|three|[a-c])\b|(an? )?(study |trial |review )?protocol\b|"
    r"statistical analysis plan|(an )?update\b|(an? )?\S+ (year |month )?follow-up)"
)


class PdfMatch(NamedTuple):
    """With a `row`, `why` says what matched. Of two PDFs, the one with more `support` leads."""

    row: int | None
    why: str
    candidates: list[int]
    support: int = 0
    member: int | None = None  # the copy that fits best, which keeps the PDF if they are parted


class Matcher:
    """For one PDF. One without text has an empty `front`, and goes by its name alone."""

    def __init__(self, index: RecordIndex, front: Front, file_name: str) -> None:
        self._index, self._front, self._stem = index, front, PurePath(file_name).stem
        self._dois = dois_in(front, file_name)

    def match(self) -> PdfMatch:
        own = self._with_doi(doi for doi in self._dois if doi.claim > Claim.CITED)
        if not (own or self._titled):  # an article may give its own DOI in a sentence
            own = [row for row in self._with_doi(self._dois) if self._has_abstract(row)]
        if own:
            row, why = self._by_doi(own)
        elif self._titled:
            row, why = self._by_title()
        else:
            row, why = self._by_name()
        if row in self._index.withdrawn:
            return PdfMatch(None, "its record's source is withdrawn", [])
        if row is not None and not (doubt := self._other_kind(row)):
            support = 2 * (row in own) + (row in self._titled) + self._has_abstract(row)
            return PdfMatch(row, why, [row], support, self._best_member(row))
        likely = [*([] if row is None else [row]), *self._titled, *own, *self._named]
        likely += [*self._near, *self._mentioned]
        likely += self._index.by_title.get("".join(title_words(self._front.opening.title)), ())
        candidates = [head for head in dict.fromkeys(likely) if head not in self._index.withdrawn]
        if not candidates:
            return PdfMatch(None, "no record has its DOI or title", [])
        return PdfMatch(None, why if row is None else doubt, candidates[:_MOST_CANDIDATES])

    def _best_member(self, head: int) -> int:
        keys = {key for doi in self._dois if doi.claim > Claim.CITED for key in doi.readings}
        titles = self._titled[head].spellings if head in self._titled else set()
        fits = {
            row: (doi_key(profile.doi) in keys, profile.title in titles, row == head)
            for row, profile in self._index.members(head).items()
        }
        return max(fits, key=fits.__getitem__)

    def _by_doi(self, own: list[int]) -> tuple[int | None, str]:
        if agreed := [row for row in own if row in self._titled]:
            return self._one_of(agreed, BY_DOI, "several records have its DOI and title")
        printed = self._with_doi(doi for doi in self._dois if doi.claim is Claim.OWN)
        if self._titled and not printed:
            return self._by_title()
        if any(self._is_distinctive(row) for row in self._titled):
            return None, "its DOI is one record's, and its title another's"
        if len(own) > 1:
            borne_out = [row for row in own if self._has_abstract(row)]
            return self._one_of(borne_out, BY_DOI, "it has the DOIs of several records")
        (row,) = own
        other = self._other_doi(row, Claim.OWN)
        if self._has_abstract(row) and (row in printed or not other):
            return row, BY_DOI
        if other:
            return None, f"it has another DOI too, {other}"
        claim = max(doi.claim for doi in self._dois if self._with_doi([doi]))
        if claim is Claim.STATED and self._full_headings:
            return None, "only its metadata has the record's DOI"
        if row in self._near and self._has_author(row):
            return row, BY_DOI
        if claim is Claim.UNCLEAR:
            return None, "it may only cite that DOI"
        if self._front.length > _ARTICLE_LENGTH and self._is_about_something_else(row):
            return None, "it has the record's DOI, but not its title or authors"
        return row, BY_DOI if self._front.pages or claim is Claim.STATED else BY_NAME

    def _by_title(self) -> tuple[int | None, str]:
        row, why = self._one_of(list(self._titled), BY_TITLE, "several records have its title")
        if row is None:
            return row, why
        if any(profile.doi for profile in self._index.profiles(row)):
            weakest = Claim.OWN if self._has_abstract(row) else Claim.UNCLEAR
            own = [doi for doi in self._dois if doi.claim > Claim.CITED]
            if row not in self._with_doi(own) and (other := self._other_doi(row, weakest)):
                return None, f"it has the record's title, but another DOI, {other}"
        title, borne_out = self._titled[row], self._has_abstract(row) or self._has_author(row)
        if not title.alone:
            return None, "its title is longer than the record's"
        if any(map(_SEQUEL.match, (line.text for line in title.page.lines[title.stop :][:1]))):
            return None, "its subtitle is not the record's"
        if not borne_out and not self._is_distinctive(row):
            return None, "its title is too short or common to go by"
        if not borne_out and not title.is_first:
            return None, "it may only mention the record's title"
        if not borne_out and _LETTER.search("\n".join(n.text for n in title.page.lines[:25])):
            return None, "it may be a letter about the record"
        return row, BY_TITLE

    def _by_name(self) -> tuple[int | None, str]:
        named = self._named
        if self._front.length > 200:  # what it says counts for more than what it is called
            named = [row for row in named if self._has_abstract(row)]
            named = [row for row in named if not self._other_doi(row, Claim.OWN)]
        elif self._stem.isdigit() and len(self._stem) < 7:
            return None, "its name may be the record's id, or any number"
        if len(named) == 1:
            return named[0], BY_NAME
        return None, "its title is not quite the record's" if self._near else "little to go by"

    def _one_of(self, rows: list[int], how: str, doubt: str) -> tuple[int | None, str]:
        """An abstract tells records apart only if each has one."""
        rows = [row for row in rows if row not in self._index.withdrawn] or rows
        if len(rows) > 1:
            shares = {row: self._abstract_share(row) for row in rows}
            rows = [
                row for row, share in shares.items() if share is None or share >= _SOME_ABSTRACT
            ]
            rows = [row for row in rows if len(rows) == 1 and self._has_abstract(row)]
        return (rows[0], how) if len(rows) == 1 else (None, doubt)

    def _other_kind(self, row: int) -> str:
        """Supplements and notices repeat the title and DOI of their article."""
        titles = [profile.document.title for profile in self._index.profiles(row)]
        printed = [self._titled[row]] if row in self._titled else self._front.headings
        letters = "".join(title_words(" ".join(titles)))
        below = _BYLINE if self._has_abstract(row) else _TITLE_PAGE
        lines = [line for title in printed for line in title.surroundings(below)]
        lines = [line for line in lines if len(line) < 20 or "".join(words(line)) not in letters]
        if not any(map(_SUPPLEMENT.match, titles)):
            named = _SUPPLEMENT_NAME.search(self._stem)
            if (named and named[0].casefold() not in letters) or any(
                _SUPPLEMENT.match(line) and not _POINTER.search(line) for line in lines
            ):
                return "it looks like a supplement"
        is_notice = any(_NOTICE.match(part) for t in titles for part in re.split(r"[:.(\[–-]", t))
        if any(map(_NOTICE.match, lines)) and not (is_notice or any(map(_NOTICE.match, titles))):
            return "it looks like a correction, comment or reply"
        return ""

    def _with_doi(self, dois: Iterable[PrintedDoi]) -> list[int]:
        known = self._index.by_doi
        keys = (next((key for key in doi.readings if key in known), "") for doi in dois)
        return list(dict.fromkeys(row for key in keys for row in sorted(known.get(key, ()))))

    def _other_doi(self, row: int, weakest: Claim) -> str:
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
    def _titled(self) -> dict[int, PrintedTitle]:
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
        if any(map(self._is_distinctive, found)):  # a cover's "Editorial" is no rival
            return {row: title for row, title in found.items() if self._is_distinctive(row)}
        for heading in self._front.headings:
            printed = Profile(Document("", heading.text, ""))
            spelt_alike = {
                row: heading
                for row in self._near
                for profile in self._index.profiles(row)
                if likeness(printed, profile) is TitleLikeness.SAME
            }
            if spelt_alike:
                return spelt_alike
        return found or {row: t for row, t in self._half_titled() if self._has_abstract(row)}

    def _half_titled(self) -> Iterator[tuple[int, PrintedTitle]]:
        """Titles that are cut short, or not the most prominent. Only an abstract confirms them."""
        yield from ((row, title) for row, title in self._mentioned.items() if title.start < _HIGH)
        for heading in self._front.headings:
            printed = "".join(title_words(heading.text))
            for whole in self._index.beginning_with(printed):
                if not _ANOTHER_REPORT.search(whole, len(printed)):
                    yield from ((row, heading) for row in sorted(self._index.by_title[whole]))

    @cached_property
    def _mentioned(self) -> dict[int, PrintedTitle]:
        """The records whose titles stand on lines of their own, in whatever type."""
        runs = (title for page in self._front.pages for title in page.runs_of_lines())
        known = self._index.by_title
        found = ((row, t) for t in runs for key in t.spellings for row in known.get(key, ()))
        return {row: title for row, title in found if self._is_distinctive(row)}

    @property
    def _full_headings(self) -> list[PrintedTitle]:
        """Unlike "Accepted version"."""
        return [title for title in self._front.headings if len(words(title.text)) > 4]

    @cached_property
    def _near(self) -> list[int]:
        texts = [heading.text for heading in self._front.headings]
        texts += [title.page.lines[title.start].text for title in self._front.headings]
        texts += [text.partition(":")[side] for text in texts if ":" in text for side in (0, 2)]
        return [row for text in dict.fromkeys(texts) for row in self._index.near(text)]

    @cached_property
    def _named(self) -> list[int]:
        """By id or title, which reference managers cut short and put after the author and year."""
        index = self._index
        rows = set(index.by_name.get(self._stem.casefold(), ()))
        for title in {self._stem, re.sub(r"^.*?(?<!\d)(19|20)\d\d(?!\d)", "", self._stem)}:
            for whole in index.beginning_with("".join(title_words(title))):
                rows |= index.by_title[whole]
        return sorted(rows)

    def _is_distinctive(self, row: int) -> bool:
        return any(map(is_distinctive, self._index.profiles(row)))

    def _abstract_share(self, row: int) -> float | None:
        """How much of the record's abstract the first pages hold. None if it has next to none."""
        shares = []
        for profile in self._index.profiles(row):
            text = profile.text_words[:400]
            starts = range(0, len(text) - _PHRASE, _PHRASE)
            if len(starts) >= 5:
                held = sum("".join(text[at : at + _PHRASE]) in self._front.letters for at in starts)
                shares.append(held / len(starts))
        return max(shares, default=None)

    def _has_abstract(self, row: int) -> bool:
        return (self._abstract_share(row) or 0) >= _SAME_ABSTRACT

    def _has_author(self, row: int) -> bool:
        """Its first, whose name may have a footnote's number on it."""
        printed = {word.rstrip("0123456789") for word in self._front.own_words[:300]}
        names = (max(p.first_author, key=len, default="") for p in self._index.profiles(row))
        return any(len(name) > 1 and name in printed for name in names)

    def _is_about_something_else(self, row: int) -> bool:
        """A title in brackets is a translation, which the PDF would not have."""
        if not any(title.stands_out for title in self._full_headings) or self._has_author(row):
            return False
        for profile in self._index.profiles(row):
            telling = [word for word in profile.title_words if len(word) > 3]
            held = sum(word in self._front.letters for word in telling)
            if profile.document.title.startswith("[") or 3 * held >= 2 * len(telling):
                return False
        return True
