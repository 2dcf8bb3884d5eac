"""The documents that a custodian held."""

from tartui.model.query.places import FieldText
from tartui.model.query.tree import Term
from tartui.store.database import Database


def rows_held_by(database: Database, name: str) -> list[int]:
    """`lee` finds Ann Lee, and not Leeson."""
    sought = Term(name, quoted=True, field="custodian")
    names = [name for (name,) in database.read("SELECT DISTINCT custodian FROM custody")]
    sql = "SELECT document FROM custody WHERE custodian = ?"
    fitting = (name for name in names if FieldText("custodian", name).holds(sought))
    return [row for name in fitting for (row,) in database.read(sql, (name,))]
