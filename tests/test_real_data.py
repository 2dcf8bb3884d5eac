import csv

from tartui.ingest.files import find_files, read_files
from tartui.ingest.reading import ReadOptions


def test_real_exports_read_as_their_manifest_says(real_data):
    with (real_data / "formats" / "manifest.csv").open(encoding="utf-8") as file:
        rows = [
            r for r in csv.DictReader(file) if r["path"].startswith(("csv/", "pdf/", "wos/wos_tab"))
        ]
    files = find_files([real_data / "formats" / row["path"] for row in rows])
    read_files(files, ReadOptions())
    assert rows
    for row, file in zip(rows, files, strict=True):
        if "documented sample password" in row["notes"]:
            assert "password" in file.problem
            continue
        documents = file.reading.documents
        assert len(documents) == int(row["records"]), row["path"]
        if row["first_title"]:
            assert documents[0].title == row["first_title"]
            assert sum(bool(d.text) for d in documents) == int(row["records_with_abstract"]), row[
                "path"
            ]
