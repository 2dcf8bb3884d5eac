"""Exports of every real reference file, and of all together, read back by tartui and ASReview."""

import json
import sys
from contextlib import chdir
from pathlib import Path

from common import SCRATCH, arguments, measure

from tartui import api
from tartui.model.document import Decision
from tartui.review.live import Review
from tartui.store.project import Project
from tartui.workspace.exporting import export_review

FOLDERS = ("ris", "csv", "xlsx", "bibtex", "endnote", "medline", "pubmed_xml", "wos")


def state(review):
    """Each record's title, text, decision and note."""
    for row, document in enumerate(review.project.documents()):
        entry = review.ledger.latest(row)
        words = [" ".join(text.split()) for text in (document.title, document.text)]
        yield *words, entry and entry.decision, entry.note if entry else ""


def exported(name, inputs):
    """Yields each export's path, and the state that it should hold."""
    api.add(SCRATCH / f"{name}.tartui", *inputs)
    with Project(SCRATCH / f"{name}.tartui") as project:
        review = Review(project)
        review.decide_many(dict(zip(range(review.size), Decision, strict=False)))
        review.annotate(0, "=two\nlines", ["a tag"])
        for suffix in ("csv", "ris", "xlsx"):
            export_review(review, path := SCRATCH / f"{name}.{suffix}")
            yield path, list(state(review))


def read_back(path):
    api.add(copy := Path(f"{path}.tartui"), path)
    with Project(copy) as project:
        return list(state(Review(project)))


def for_asreview(records):
    """It keeps the apostrophe that guards a formula."""
    return [(*(" ".join(t.lstrip("'").split()) for t in texts), n) for *texts, n in records]


if __name__ == "__main__":
    options = arguments(__doc__, asreview=True)
    files = [f for name in FOLDERS for f in sorted((options.data / "formats" / name).glob("*"))]
    projects = {**{f"{f.parent.name}-{f.name}": [f] for f in files}, "together": files}
    wanted = dict(pair for name, inputs in projects.items() for pair in exported(name, inputs))
    script = Path(__file__).with_name("asreview_load.py")
    command = (options.asreview.absolute() / "bin" / "python", script.absolute(), *wanted)
    with chdir(SCRATCH):  # importing ASReview leaves a cache file in the current folder
        theirs = json.loads(measure(*command)[2])
    labels, faults = {Decision.RELEVANT: 1, Decision.IRRELEVANT: 0}, []
    for path, records in wanted.items():
        if read_back(path) != records:
            faults.append(f"{path.name}: tartui reads it back differently")
        expected = [(title, text, labels.get(decision)) for title, text, decision, _ in records]
        if isinstance(read := theirs[str(path)], str):
            faults.append(f"{path.name}: ASReview fails with {read[:200]}")
        elif for_asreview(read) != for_asreview(expected):
            faults.append(f"{path.name}: ASReview reads other titles, abstracts or labels")
    print(*faults, f"{len(wanted)} exports of {len(files)} files, {len(faults)} faults", sep="\n")
    sys.exit(bool(faults))
