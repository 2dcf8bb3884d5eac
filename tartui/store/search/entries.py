"""What the index holds of a document."""

import re

import tantivy

from tartui.model.document import Document
from tartui.model.query.fields import COLUMN, OWN, file_names, texts_of
from tartui.model.query.words import ADDRESS, spaced_words

VERSION = 2  # raise it when an entry would come out differently
BITS = 52  # rows whose powers of two add up exactly in a float
COLUMNS = "columns"  # the words of all original columns, each behind its column's name
VALUES = "values"  # whole ids, addresses, dates and so on, each behind its field's name

_ISO_DAY = re.compile(r"\d{4}-\d\d-\d\d")


def _schema() -> tantivy.Schema:
    builder = tantivy.SchemaBuilder()
    for field in (*OWN, COLUMNS):
        builder.add_text_field(field, tokenizer_name="whitespace")
    builder.add_text_field(VALUES, tokenizer_name="raw", index_option="basic")
    builder.add_unsigned_field("row", indexed=True, fast=True)
    builder.add_unsigned_field("bit", fast=True)
    return builder.build()


SCHEMA = _schema()


def place_of_field(field: str) -> tuple[str, str]:
    """The index's field, and what stands before each word there."""
    return (COLUMNS, f"{field.removeprefix(COLUMN)}:") if field.startswith(COLUMN) else (field, "")


def value_key(field: str, value: str) -> str:
    return f"{field}:{value.casefold()}"


def address_key(field: str, address: str) -> str:
    return value_key(f"{field}@", address)


def entry_for(row: int, document: Document) -> tantivy.Document:
    """Words are indexed as they are written. A search finds their stems' forms when it runs."""
    entry, columns = tantivy.Document(), []
    entry.add_unsigned("row", row)
    entry.add_unsigned("bit", 1 << row % BITS)
    for field, text in texts_of(document).items():
        if not text:
            continue
        if field in OWN:
            entry.add_text(field, spaced_words(text))
        elif words := spaced_words(text).split():
            label = " " + place_of_field(field)[1]
            columns.append(label + label.join(words))
        if "@" in text:
            holders = " ".join(piece for piece in text.split() if "@" in piece)
            for address in set(ADDRESS.findall(holders)):
                entry.add_text(VALUES, address_key(field, address))
                entry.add_text(VALUES, address_key(field, address[address.index("@") :]))
    entry.add_text(COLUMNS, "".join(columns))
    date = document.date[:10] if _ISO_DAY.match(document.date) else document.date
    year, doi = document.details.get("year", ""), document.details.get("doi", "")
    values = {"id": document.id, "doi": doi, "date": date or year, "year": year or date}
    for field, value in (*values.items(), *(("file", name) for name in file_names(document))):
        if value:
            entry.add_text(VALUES, value_key(field, value))
    return entry
