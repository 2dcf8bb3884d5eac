"""Two copies of a systematic review, for `results.py`: team_project.py TABLE VOTES FOLDER.

The table's records are split between two databases, which share a tenth of them. In `ada.tartui`
and `per.tartui` one reviewer each has voted on the same records. The votes are synthetic: finds
thin out as the review goes on, and the two differ on one record in fifty.
"""

import csv
import shutil
import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path

from tartui import api
from tartui.model.batch import Batch
from tartui.model.document import Decision, Origin
from tartui.model.ledger.entry import Entry
from tartui.store.batches import save_batch
from tartui.store.ledger import append_entries
from tartui.store.project import Project
from tartui.store.topics import load_topic

csv.field_size_limit(10**8)
START = datetime(2026, 1, 1, tzinfo=UTC)


def add_searches(table, project):
    for name, tenths in (("Embase", range(6)), ("Scopus", range(5, 10))):
        search = project.with_name(f"{name}.csv")
        with table.open(encoding="utf-8", newline="") as file:
            records = [r for n, r in enumerate(csv.DictReader(file)) if n % 10 in tenths]
        with search.open("w", encoding="utf-8", newline="") as file:
            rows = ((record["title"], record["abstract"]) for record in records)
            csv.writer(file).writerows([("title", "abstract"), *rows])
        api.add(project, search, database=name)


def vote(project, name, votes, contrary):
    database, copies = project.database, project.heads(project.count())
    topic, rows = load_topic(database, "default"), range(project.count())
    heads = [row for row in rows if row not in copies][:votes]
    with database.writing():
        for first in range(0, len(heads), 10):
            members = dict.fromkeys(heads[first : first + 10], Origin.RANKED)
            batch = save_batch(database, topic, name, Batch(members, ranker="default"))
            entries = []
            for place, row in enumerate(members, first):
                relevant = place % (2 + 400 * place**2 // votes**2) == 0
                relevant ^= contrary and place % 50 == 7
                decision = Decision.RELEVANT if relevant else Decision.IRRELEVANT
                time = (START + timedelta(seconds=20 * place)).isoformat(timespec="milliseconds")
                how = {"batch": batch.number, "ranker": "default", "time": time}
                entries.append(Entry(row, name, decision, Origin.RANKED, **how))
            append_entries(database, topic.id, entries)


table, votes, folder = Path(sys.argv[1]), int(sys.argv[2]), Path(sys.argv[3])
ada, per = folder / "ada.tartui", folder / "per.tartui"
add_searches(table, ada)
api.open_review(ada, reviewer="ada", votes=2).close()
shutil.copy(ada, per)
for path in (ada, per):
    with Project(path) as project:
        vote(project, path.stem, votes, contrary=path == per)
