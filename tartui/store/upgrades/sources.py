"""Formats 1 and 2 stored a changed file as a further source, of its new documents only.

Those stay apart. Nothing tells a file that grew from another search saved under its name, and
each digest says which file holds a source's pages.
"""

UPGRADE_SOURCES = [
    # An interrupted import that a later one took up is not unfinished.
    """UPDATE inputs SET digest = 'continued ' || time WHERE digest = '' AND EXISTS (
           SELECT 1 FROM inputs later
           WHERE later.name = inputs.name AND later.id > inputs.id AND later.digest != '')""",
    "UPDATE inputs SET first_digest = digest",
    """UPDATE inputs SET supplement = 1 WHERE path != '' AND EXISTS (
           SELECT 1 FROM inputs earlier
           WHERE earlier.path = inputs.path AND earlier.id < inputs.id)""",
]
