"""Writes docs/reference/keys.md from the screens' bindings: python tests/key_reference.py"""

import importlib
import pkgutil
from dataclasses import replace
from pathlib import Path

from textual.screen import Screen

import tartui.ui
from tartui.ui.base_app import APP_KEYS, BaseApp
from tartui.ui.dialogs.help import help_lines
from tartui.ui.keyboard.bindings import DOCUMENT_KEYS, GENERAL, GENERAL_KEYS, When, grouped

PAGE = Path(__file__).parent.parent / "docs" / "reference" / "keys.md"
INTRODUCTION = """\
# Keys

<!-- Written by `python tests/key_reference.py`. Edit that, or the keys in tartui/ui. -->

The bar at the foot of each screen shows its main keys. `?` adds the others that apply to your
project at that moment, so it lists fewer than this page does. `ctrl+p` finds an action by its name,
also one that is not offered yet, such as starting a team. Capital letters need `shift`.

In a list, `↑` and `↓` move the cursor. In a dialog, `tab` goes to the next field, `ctrl+s` saves
and `esc` cancels. A key that labels is [ignored](reviewing.md#keys-that-are-ignored) if it is held
down or pasted.
"""
# The heading of each screen, and how to get there. Plain keys are those of the review screen.
SCREENS = {
    "ReviewScreen": ("The review screen", "`tartui review` opens it."),
    "StartScreen": ("The start screen", "Plain `tartui` opens it."),
    "SearchScreen": ("Search", "Press `/` in a review."),
    "HistoryScreen": ("History", "Press `h` in a review."),
    "ProgressScreen": ("When to stop", "Press `g` in a review."),
    "LeftUnreadScreen": ("Left unread", "Press `U` in a review."),
    "RecheckScreen": ("Recheck", "Press `R` in a review."),
    "DuplicatesScreen": ("Duplicates", "Press `d` in a review."),
    "CopyPicker": ("A missed copy", "Press `/` among the duplicates."),
    "SourcesScreen": ("Imports", "Press `I` in a review."),
    "KnownPapersScreen": ("Known papers", "Press `p` among the imports."),
    "SecondOpinionScreen": ("Second opinion", "Press `S` in a review."),
    "PhrasesScreen": ("Search phrases", "Press `s` in a review."),
    "ClassifyScreen": ("The model's decisions", "Press `a` in a review."),
    "ValidationScreen": ("Validation", "Press `V` in a review."),
    "BlindScreen": ("A blind sample", "A validation or a quality control opens it."),
    "OverviewScreen": ("Overview", "Press `O` in a review of references."),
    "VotesScreen": ("Team", "Press `B` in a review."),
    "ConflictsScreen": ("Conflicts", "Press `C` in a review."),
    "FullTextScreen": ("Full texts", "Press `F` in a review of references."),
    "AttachScreen": ("Attaching PDFs", "Press `a` among the full texts."),
    "RecordPicker": ("The record of a PDF", "Press `/` while attaching PDFs."),
    "StudyScreen": ("Reports of one study", "Press `S` among the full texts."),
    "PagesScreen": ("The pages of a PDF", "Press `]`, `[` or `p` on a page."),
    "FilesScreen": ("Files", "Press `f` in a review of PDFs."),
    "ExceptionsScreen": ("Files not read", "Press `!` in a review of mail or files."),
    "InboxScreen": ("The inbox", "Press `i` in a review of news."),
    "FeedsScreen": ("Feeds", "Press `F` in the inbox."),
    "NewsletterScreen": ("The newsletter", "Press `w` in the inbox."),
    "ClusterScreen": ("Clusters", "Press `c` on a document, or run `tartui compare`."),
    "PickScreen": ("Picking a query", "Press `/` among the clusters."),
    "BrowseScreen": ("One cluster", "Press `v` among the clusters."),
    "MatchesScreen": ("Matches", "Press `enter` among the clusters."),
}
WITHOUT_OWN_KEYS = {"ScansScreen", "RelativesScreen", "BlindRelativesScreen", "OverlapScreen"}
SHARED = "The review screen's keys that label, annotate and read a document work here too."


def screens():
    """Every screen that has keys, by the name of its class."""
    found = {}
    for module in pkgutil.walk_packages(tartui.ui.__path__, "tartui.ui."):
        for name, value in vars(importlib.import_module(module.name)).items():
            if isinstance(value, type) and issubclass(value, Screen) and grouped(value.BINDINGS):
                found[name] = value
    return found


def table(keys, name_of):
    conditions = {words: key.when for key in keys for words in (key.tooltip, key.both)}
    rows = []
    for names, words in help_lines(keys, name_of):
        when = f" ({conditions[words].value})" if conditions[words] else ""
        rows.append((names, words + when))
    return rows_table(rows)


def rows_table(rows):
    lines = (f"| `{'` `'.join(names.split())}` | {words} |" for names, words in rows)
    return "\n".join(["| Key | Action |", "|---|---|", *lines])


def plain(key):
    return replace(key, show=False, priority=False)


def blocks_for(screen, name_of):
    groups = grouped(screen.BINDINGS)
    groups.pop(GENERAL, None)
    if screen.__name__ == "ReviewScreen":
        for title, keys in groups.items():
            screening = [key for key in keys if key.when is not When.FULL_TEXT]
            yield from (f"### {title}", table(screening, name_of))
        return
    keys = [key for keys in groups.values() for key in keys]
    shared = {plain(key) for key in DOCUMENT_KEYS if key.tooltip}
    if shares := shared <= set(map(plain, keys)):
        keys = [key for key in keys if plain(key) not in shared]
    if keys:
        yield table(keys, name_of)
    if shares:
        yield SHARED


def reference():
    found, name_of = screens(), BaseApp().key_name
    unlisted = found.keys() - SCREENS.keys() - WITHOUT_OWN_KEYS
    assert not unlisted, f"add {unlisted} to SCREENS in tests/key_reference.py"
    leaving = [("q", "Go back, or quit from the first screen"), ("ctrl+c", "Quit; all is saved")]
    everywhere = [*help_lines(GENERAL_KEYS, name_of), *leaving, *APP_KEYS]
    blocks = [INTRODUCTION.strip(), "## On every screen", rows_table(everywhere)]
    for name, (heading, way) in SCREENS.items():
        blocks += [f"## {heading}", way, *blocks_for(found[name], name_of)]
    return "\n\n".join(blocks) + "\n"


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8")
