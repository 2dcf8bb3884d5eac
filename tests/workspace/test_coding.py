"""Tags on keys, exports by tag, search and family, and opening an attachment."""

import csv
import io
import shutil
import zipfile
from pathlib import Path

import pytest

from tartui import api
from tartui.ingest.containers.natives import NativeFile
from tartui.workspace import viewer
from tartui.workspace.investigation.opening import harmless_name
from tests.conftest import read_jsonl
from tests.mails import SAMPLE


@pytest.fixture
def matter():
    api.add("p", SAMPLE, jobs=1)
    with api.open_review("p", tag_keys="privileged, #hot") as review:
        assert review.tag("advice-2.eml", "Privileged")
        review.label("regions.eml/1", True, tags=["hot"])


def exported(tartui, *options):
    assert tartui("export", "p", "-o", "out.jsonl", "--no-duplicates", *options).code == 0
    return {record["id"]: record for record in read_jsonl("out.jsonl")}


def test_an_export_is_filtered_and_completed(matter, tartui):
    assert exported(tartui, "--tag", "privileged").keys() == {"advice-2.eml"}
    assert len(exported(tartui, "--tag", "privileged", "--tag", "#HOT")) == 2
    assert exported(tartui, "--tag", "hot,privileged", "--query", "bids").keys() == {
        "regions.eml/1"
    }
    for choice in (["--tag", "hot"], ["--only", "relevant"]):
        mail, attachment = exported(tartui, *choice, "--families").values()
        assert attachment["parent"] == attachment["family"] == mail["family"] == mail["id"]
        assert (mail["label"], attachment["label"]) == (None, 1)
    assert api.export("p", "out.csv", tags="hot", families=True) == 2
    assert (
        "no document has the tag 'hto'" in tartui("export", "p", "-o", "x.csv", "--tag", "hto").err
    )
    records = exported(tartui)
    first = records["fair-1.eml"]
    assert (first["inclusive"], first["covered_by"]) == (False, "fair-3.eml")
    assert records["plan-3.eml/1"]["near_duplicates"] == "plan-1.eml/1"
    assert tartui("threads", "p", "--json").json == api.threads("p")


def test_tags_and_their_keys_come_through_a_merge(matter, reviews):
    shutil.copy("p.tartui", "q.tartui")
    with api.open_review("q", tag_keys=["privileged", "hot", "personal"]) as review:
        review.tag("note-1.eml", "personal")
    api.merge("p.tartui", "q.tartui")
    assert reviews().topic.plan.tags == ["privileged", "hot", "personal"]
    assert api.export("p", "out.csv", tags="personal") == 1


def test_a_validation_sheet_has_the_headers_and_is_read_back(matter, tartui):
    assert tartui("validate", "p", "-o", "sheet.csv").code == 0
    with Path("sheet.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert all(row["From"] and row["Date"] and (row["To"] or row["Attached to"]) for row in rows)
    with Path("sheet.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(row | {"label": "0"} for row in rows)
    assert tartui("validate", "p", "--answers", "sheet.csv").code == 0


def test_an_original_opens_from_any_place_that_still_has_it(tartui, monkeypatch):
    monkeypatch.setattr(viewer, "open_file", (opened := []).append)
    monkeypatch.setattr("sys.stdin", io.StringIO("\n"))
    api.add("p", shutil.copytree(SAMPLE, "mail"), jobs=1)
    Path("mail/finance-manager/forecast.eml").unlink()
    assert tartui("open", "p", "forecast.eml/1").code == 0
    assert opened[0].read_text("utf-8").startswith("quarter,units")
    last = Path("mail/sales-director/forecast.eml")
    last.write_bytes(last.read_bytes().replace(b"41000", b"51000"))
    with pytest.raises(api.TartuiError, match="has changed"):
        api.open_original("p", "forecast.eml/1")
    assert len(opened) == 1


def zipped(*names):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name in names:
            archive.writestr(name, "")
    return content.getvalue()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        *(
            (f"a.pdf.{suffix}", b"%PDF-")
            for suffix in ("exe", "lnk", "js", "bat", "command", "html")
        ),
        ("a.pdf", b"MZ\x90\0"),
        ("a", b"#!/bin/sh"),
        ("a.txt", b"#!/bin/sh"),
        ("a.txt", b"\x7fELF\0"),
        ("a.csv", b"# A comment\n[Desktop Entry]"),
        ("a.docx", zipped("META-INF/MANIFEST.MF")),
        ("a.docx", zipped("[Content_Types].xml", "word/vbaProject.bin")),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_could_run_is_never_opened(name, content):
    with pytest.raises(api.TartuiError, match="is not opened"):
        harmless_name(NativeFile(name, content))


def test_documents_are_opened_under_the_suffix_of_their_type():
    assert harmless_name(NativeFile("A.DOCX", zipped("[Content_Types].xml"))) == "A.docx"
    assert harmless_name(NativeFile("attachment 1", b"%PDF-1.4")) == "attachment 1.pdf"
