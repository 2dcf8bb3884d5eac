import os
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from tartui.ingest.adding.importer import import_files
from tartui.ingest.scratch import remove_leftovers, scratch_folder
from tartui.model.read_options import ReadOptions

HOLDS_A_COPY = """
from tartui.ingest.containers.held import Held
with Held("offer.docx", b"confidential").on_disk() as path:
    print(path, flush=True)
    input()
"""


@pytest.fixture
def holder(monkeypatch, tmp_path):
    """Another process, with the copy of an attachment that it is reading."""
    scratch_folder()
    (temporary := tmp_path / "temporary").mkdir()
    monkeypatch.setenv("TMPDIR", str(temporary))
    monkeypatch.setattr(tempfile, "tempdir", str(temporary))
    command, pipe = [sys.executable, "-c", HOLDS_A_COPY], subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True) as process:
        yield process, Path(process.stdout.readline().strip())


def test_the_next_import_removes_what_a_killed_process_left(holder, tmp_path):
    process, copy = holder
    process.kill()
    process.wait()
    assert copy.read_bytes() == b"confidential"
    (users := tmp_path / "temporary" / "tartui-main").mkdir()
    Path("a.csv").write_text("title,abstract\nEels,They swim.\n")
    import_files(Path("p.tartui"), [Path("a.csv")], ReadOptions())
    assert list((tmp_path / "temporary").iterdir()) == [users]


def test_a_living_process_keeps_its_private_copies_until_it_ends(holder, tmp_path):
    process, copy = holder
    remove_leftovers()
    assert copy.exists()
    [home] = (tmp_path / "temporary").iterdir()
    assert os.name == "nt" or home.stat().st_mode & 0o077 == 0
    process.communicate("\n")
    assert not home.exists()
