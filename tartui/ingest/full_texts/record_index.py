"""A project's records, by DOI, title and id. A copy answers for its group's head."""

from collections import defaultdict

from rapidfuzz import fuzz, process

from tartui.duplicates.folding import title_words
from tartui.duplicates.profile import Profile
from tartui.ingest.full_texts.dois import doi_key
from tartui.store.documents.rows import cells_at, citations, groups_with
from tartui.store.project import Project

_COLUMNS = """coalesce(duplicate_of, row), id, title, page,
    json_extract(details, '$.doi'), json_extract(details, '$.pmid')"""
_NEAR = 72  # per cent
_SHOWN = 5


class RecordIndex:
    def __init__(self, project: Project) -> None:
        self._project, size = project, project.count()
        self.withdrawn = set(project.withdrawn(size))
        self.by_doi: dict[str, set[int]] = defaultdict(set)
        self.by_title: dict[str, set[int]] = defaultdict(set)
        self.by_name: dict[str, set[int]] = defaultdict(set)
        for head, name, title, page, doi, pmid in cells_at(project.database, _COLUMNS, range(size)):
            if page is not None:
                continue
            keys = (
                (self.by_doi, doi and doi_key(doi)),
                (self.by_title, "".join(title_words(title))),
                (self.by_name, name.casefold()),
                (self.by_name, pmid),
            )
            for index, key in keys:
                if key:
                    index[key].add(head)
        self._titles = list(self.by_title)
        self._profiles: dict[int, dict[int, Profile]] = {}

    def members(self, head: int) -> dict[int, Profile]:
        """The record and its copies, by row."""
        if head not in self._profiles:
            database = self._project.database
            (group,) = groups_with(database, [head]) or [[head]]
            self._profiles[head] = {row: Profile(d) for row, d in citations(database, group)}
        return self._profiles[head]

    def profiles(self, head: int) -> list[Profile]:
        return list(self.members(head).values())

    def near(self, title: str) -> list[int]:
        """Records with much the same title, or with one that begins the same; the nearest first."""
        key = "".join(title_words(title))
        if not key:
            return []
        alike = process.extract(
            key, self._titles, scorer=fuzz.ratio, score_cutoff=_NEAR, limit=_SHOWN
        )
        titles = [found for found, *_ in alike] + self.beginning_with(key)[:_SHOWN]
        return list(dict.fromkeys(head for each in titles for head in sorted(self.by_title[each])))

    def beginning_with(self, key: str) -> list[str]:
        long_enough = len(key.encode()) >= 25
        return [title for title in self._titles if title.startswith(key)] if long_enough else []
