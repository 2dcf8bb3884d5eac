"""The fields that a search can name, and what a document holds in each."""

from functools import lru_cache

from tartui.model.document import FILE_NAME, Document, Kind
from tartui.model.query.words import spaced_words

RECIPIENTS = ("to", "cc", "bcc")
USUAL = ("title", "text", "id", "authors", "source", *RECIPIENTS)  # where plain words are sought
OWN = (*USUAL, "file")
NAMES = ("authors", *RECIPIENTS, "file")  # Roberts is not Robert, so these take no stems
WHOLE = ("id", "doi")  # matched as a whole value
DATES = ("date", "year")
OUTSIDE = ("tag", "label", "custodian")  # not in the document itself
COLUMN = "column."  # starts the field of an original column

_SPELLINGS = {
    "abstract": "text",
    "body": "text",
    "subject": "title",
    "from": "authors",
    "author": "authors",
    "tags": "tag",
    **{name: name for name in (*OWN, *WHOLE, *DATES, *OUTSIDE)},
}
# A column of such a name, in one file, must not hide the subjects and bodies of all mail.
_WITH_COLUMN = {name: (_SPELLINGS[name], COLUMN + name) for name in ("subject", "body")}
_RECIPIENT_COLUMNS = [(name, COLUMN + name) for name in RECIPIENTS]
_SEARCHED = {"": USUAL, "to": RECIPIENTS, **_WITH_COLUMN}
LISTED = "title, text, from, to, cc, bcc, author, source, file, id, doi, date, year, tag and label"
DETAILS = ("keywords", "pmid", "type", "language")  # columns under one name in every format


@lru_cache(maxsize=4_096)
def column_field(name: str) -> str:
    """Letter case, spaces and punctuation make no difference."""
    return COLUMN + "".join(spaced_words(name).split())


def field_named(name: str, columns: frozenset[str] = frozenset()) -> str:
    """One of the standard fields, or else a column's. `columns` are the fields of the project's."""
    name = name.casefold()
    if name in _WITH_COLUMN and column_field(name) in columns:
        return name
    return _SPELLINGS.get(name) or column_field(name.removeprefix(COLUMN))


def searched_for(field: str) -> tuple[str, ...]:
    return _SEARCHED.get(field, (field,))


def texts_of(document: Document) -> dict[str, str]:
    """By field. Those of `OWN` may be missing or empty."""
    details = document.details
    texts = {COLUMN + name: details[name] for name in DETAILS if name in details}
    for name, cell in document.fields.items():
        field = column_field(name)
        texts[field] = f"{texts[field]}\n{cell}" if texts.get(field, cell) != cell else cell
    for name, field in _RECIPIENT_COLUMNS:
        if field in texts:
            texts[name] = texts[field]
    texts["authors"] = document.authors or texts.get(f"{COLUMN}from", "")
    texts["title"], texts["text"], texts["id"] = document.title, document.text, document.id
    texts["source"], texts["file"] = document.source, "\n".join(file_names(document))
    return texts


def file_names(document: Document) -> list[str]:
    """Of the file that it came in, and its own as an attachment or in a load file."""
    attached_as = document.title if document.kind is Kind.ATTACHMENT else ""
    own = document.details.get(FILE_NAME) or attached_as
    return list(filter(None, [document.file, *own.split("/")]))
