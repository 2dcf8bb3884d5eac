"""Which record a PDF belongs to. Whatever speaks against a match leaves it to a person."""

import re
from pathlib import PurePath
from typing import NamedTuple

from tartui.duplicates.folding import title_words, words
from tartui.ingest.full_texts.clues import Clues
from tartui.ingest.full_texts.dois import Claim
from tartui.ingest.full_texts.front import Front
from tartui.ingest.full_texts.record_index import RecordIndex

BY_DOI, BY_TITLE, BY_NAME = "DOI", "title", "file name"
_MOST_CANDIDATES = 5
_SOME_ABSTRACT = 0.3  # of its phrases
_BYLINE, _TITLE_PAGE = 2, 15  # lines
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
        self._clues = Clues(index, front, file_name)

    def match(self) -> PdfMatch:
        clues = self._clues
        own = clues.claimed(Claim.UNCLEAR)
        if not (own or clues.titled):  # an article may give its own DOI in a sentence
            own = [row for row in clues.claimed(Claim.CITED) if clues.has_abstract(row)]
        if own:
            row, why = self._by_doi(own)
        elif clues.titled:
            row, why = self._by_title()
        else:
            row, why = self._by_name()
        if row in self._index.withdrawn:
            return PdfMatch(None, "its record's source is withdrawn", [])
        if row is not None and not (doubt := self._other_kind(row)):
            support = 2 * (row in own) + (row in clues.titled) + clues.has_abstract(row)
            return PdfMatch(row, why, [row], support, clues.best_member(row))
        likely = [*([] if row is None else [row]), *clues.titled, *own, *clues.named]
        likely += [*clues.near, *clues.mentioned]
        likely += self._index.by_title.get("".join(title_words(self._front.opening.title)), ())
        candidates = [head for head in dict.fromkeys(likely) if head not in self._index.withdrawn]
        if not candidates:
            return PdfMatch(None, "no record has its DOI or title", [])
        return PdfMatch(None, why if row is None else doubt, candidates[:_MOST_CANDIDATES])

    def _by_doi(self, own: list[int]) -> tuple[int | None, str]:
        clues = self._clues
        printed = clues.claimed(Claim.OWN)
        agreed = [row for row in own if row in clues.titled]
        # A sequel begins with the title of its forerunner, and cites that.
        if any(clues.titled[r].alone or r in printed or clues.has_abstract(r) for r in agreed):
            return self._one_of(agreed, BY_DOI, "several records have its DOI and title")
        if clues.titled and not printed:
            return self._by_title()
        if any(clues.is_distinctive(row) for row in clues.titled):
            return None, "its DOI is one record's, and its title another's"
        if len(own) > 1:
            borne_out = [row for row in own if clues.has_abstract(row)]
            return self._one_of(borne_out, BY_DOI, "it has the DOIs of several records")
        (row,) = own
        other = clues.other_doi(row, Claim.OWN)
        if clues.has_abstract(row) and (row in printed or not other):
            return row, BY_DOI
        if other:
            return None, f"it has another DOI too, {other}"
        claim = max(each for each in Claim if row in clues.claimed(each))
        if claim is Claim.STATED and clues.full_headings:
            return None, "only its metadata has the record's DOI"
        if claim is Claim.UNCLEAR:
            return None, "it may only cite that DOI"
        if self._front.length > _ARTICLE_LENGTH and clues.is_about_something_else(row):
            return None, "it has the record's DOI, but not its title or authors"
        return row, BY_DOI if self._front.pages or claim is Claim.STATED else BY_NAME

    def _by_title(self) -> tuple[int | None, str]:
        clues = self._clues
        row, why = self._one_of(list(clues.titled), BY_TITLE, "several records have its title")
        if row is None:
            return row, why
        if any(profile.doi for profile in self._index.profiles(row)):
            weakest = Claim.OWN if clues.has_abstract(row) else Claim.UNCLEAR
            if row not in clues.claimed(Claim.UNCLEAR) and (other := clues.other_doi(row, weakest)):
                return None, f"it has the record's title, but another DOI, {other}"
        title, borne_out = (
            clues.titled[row],
            clues.has_abstract(row) or clues.has_author(row),
        )
        if not title.alone:
            return None, "its title is longer than the record's"
        if any(map(_SEQUEL.match, (line.text for line in title.page.lines[title.stop :][:1]))):
            return None, "its subtitle is not the record's"
        if not borne_out and not clues.is_distinctive(row):
            return None, "its title is too short or common to go by"
        if not borne_out and not title.is_first:
            return None, "it may only mention the record's title"
        if not borne_out and _LETTER.search("\n".join(n.text for n in title.page.lines[:25])):
            return None, "it may be a letter about the record"
        return row, BY_TITLE

    def _by_name(self) -> tuple[int | None, str]:
        clues = self._clues
        named = clues.named
        if self._front.length > 200:  # what it says counts for more than what it is called
            named = [row for row in named if clues.has_abstract(row)]
            named = [row for row in named if not clues.other_doi(row, Claim.OWN)]
        elif self._stem.isdigit() and len(self._stem) < 7:
            return None, "its name may be the record's id, or any number"
        if len(named) == 1:
            return named[0], BY_NAME
        return (
            None,
            "its title is not quite the record's" if clues.near else "little to go by",
        )

    def _one_of(self, rows: list[int], how: str, doubt: str) -> tuple[int | None, str]:
        """An abstract tells records apart only if each has one."""
        rows = [row for row in rows if row not in self._index.withdrawn] or rows
        if len(rows) > 1:
            shares = {row: self._clues.abstract_share(row) for row in rows}
            rows = [
                row for row, share in shares.items() if share is None or share >= _SOME_ABSTRACT
            ]
            rows = [row for row in rows if len(rows) == 1 and self._clues.has_abstract(row)]
        return (rows[0], how) if len(rows) == 1 else (None, doubt)

    def _other_kind(self, row: int) -> str:
        """Supplements and notices repeat the title and DOI of their article."""
        clues = self._clues
        titles = [profile.document.title for profile in self._index.profiles(row)]
        printed = [clues.titled[row]] if row in clues.titled else self._front.headings
        letters = "".join(title_words(" ".join(titles)))
        below = _BYLINE if clues.has_abstract(row) else _TITLE_PAGE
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
