"""Many small files, and the mails of a mailbox, are read in other processes."""

import subprocess
import sys
from pathlib import Path

import pytest
from mails import write_mail

from tartui.ingest.adding.importer import import_files
from tartui.ingest.adding.waiting import WaitingFiles
from tartui.ingest.discovery import find_files
from tartui.ingest.guard import ahead, pool
from tartui.ingest.reading import read_in_turn
from tartui.model.read_options import ReadOptions
from tartui.workspace.investigation.head_start import head_start

PDF = next((Path(__file__).parents[2] / "samples").rglob("*.pdf")).read_bytes()
FAULTY_WORKER = """
import os
from tartui.ingest.guard import worker
from tartui.ingest.pdf import pages
real = pages.extract
pages.extract = lambda job, beat: os._exit(11) if b"crash" in job.source else real(job, beat)
worker.serve()
"""


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr(ahead, "BATCH_BYTES", 10_000)


def write_mails(odd_one, as_mailbox):
    for number in range(12):
        attached = {3: [("a.pdf", PDF)], 5: [("odd.pdf", odd_one), ("a.txt", b"Fine")]}
        write_mail(f"m{number:02}", f"Text {number}", attached=attached.get(number, ()))
    Path("mail/m07.eml").write_text("No headers here\n")
    if not as_mailbox:
        return Path("mail")
    mails = (path.read_bytes() for path in sorted(Path("mail").iterdir()))
    Path("a.mbox").write_bytes(b"".join(b"From a Mon Jan  1 10:00 2024\n%s\n" % m for m in mails))
    return Path("a.mbox")


def read(path, jobs):
    files = list(read_in_turn(find_files([path]), ReadOptions(), jobs))
    documents = [each for file in files if file.contents for each in file.contents.documents]
    return documents, "\n".join(file.describe() for file in files)


@pytest.mark.parametrize("as_mailbox", [False, True])
def test_other_processes_read_the_same(as_mailbox, monkeypatch):
    path = write_mails(b"%PDF-1.4 damaged", as_mailbox)
    documents, account = read(path, jobs=1)
    assert len(documents) == 14
    assert "odd.pdf (damaged" in account
    assert "not a mail" in account
    monkeypatch.setattr("tartui.ingest.containers.readers.open_mail", None)  # not in this one
    assert read(path, jobs=2) == (documents, account)


def test_processes_that_were_started_early_do_the_reading(monkeypatch):
    Path("m").mkdir()
    for number in range(600):
        Path(f"m/{number}.eml").write_text(f"From: a@example.org\nSubject: {number}\n\nEels")
    started, real = [], subprocess.Popen
    monkeypatch.setattr(subprocess, "Popen", lambda *a, **k: started.append(a) or real(*a, **k))
    with head_start(Path("p"), ["m"], ReadOptions(), 2):
        assert import_files(Path("p.tartui"), ["m"], ReadOptions(), jobs=2).added == 600
    assert len(started) == 3  # with one for the index


def test_an_attachment_that_crashes_its_reader_costs_only_itself(monkeypatch):
    monkeypatch.setattr(pool, "_COMMAND", [sys.executable, "-c", FAULTY_WORKER])
    monkeypatch.setattr(pool.guarded, "_idle", [])
    documents, account = read(write_mails(b"%PDF-1.4 crash", as_mailbox=False), jobs=2)
    for process in pool.guarded._idle:
        process.end()
    assert [each.title for each in documents if not each.text] == ["odd.pdf"]
    assert len(documents) == 14
    assert "odd.pdf (skipped: it crashed the PDF reader)" in account


def test_files_that_another_import_adds_to_a_new_project_meanwhile(monkeypatch):
    path = write_mails(b"", as_mailbox=False)
    monkeypatch.setattr(WaitingFiles, "is_due", True)

    def add_first(step, done, total):
        if (step, done) == ("Reading", 0):
            import_files(Path("p.tartui"), [path], ReadOptions())

    account = import_files(Path("p.tartui"), [path], ReadOptions(), on_step=add_first)
    assert (account.added, account.total) == (0, 14)
