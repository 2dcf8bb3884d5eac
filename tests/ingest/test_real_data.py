import csv
from pathlib import Path

import pytest
from conftest import read_jsonl

from tartui.ingest.discovery import find_files
from tartui.ingest.reading import read_files
from tartui.model.read_options import ReadOptions


def test_real_exports_read_as_their_manifest_says(real_data):
    with (real_data / "formats" / "manifest.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    files = find_files([real_data / "formats" / row["path"] for row in rows])
    read_files(files, ReadOptions(password="openpassword"))
    expected, found = {}, {}
    for row, file in zip(rows, files, strict=True):
        if row["notes"].startswith("version 0."):
            assert "upgrade it" in file.problem
            continue
        assert not file.problem, row["path"]
        documents = [d for d in file.contents.documents if not d.parent]
        title = row["first_title"].replace("{", "").replace("}", "")
        with_text = row["records_with_abstract"]
        if row["path"] == "feed/portuguese_latin1.rss":
            with_text = str(int(with_text) - 4)  # these hold nothing but a tracking image
        expected[row["path"]] = (int(row["records"]), with_text, title)
        found[row["path"]] = (
            len(documents),
            with_text and str(sum(bool(document.text) for document in documents)),
            title and documents[0].title,
        )
    assert found == expected


@pytest.mark.parametrize(
    ("name", "relevant", "irrelevant"),
    [("ris/rayyan.ris", 2, 2), ("csv/rayyan.csv", 2, 2), ("csv/abstrackr.csv", 2, 2)],
)
def test_real_decisions_carry_over(real_data, tartui, name, relevant, irrelevant):
    tartui("add", "p", real_data / "formats" / name)
    tartui("export", "p", "-o", "out.jsonl")
    labels = [record["label"] for record in read_jsonl(Path("out.jsonl"))]
    assert (labels.count(1), labels.count(0)) == (relevant, irrelevant)
