from pathlib import Path


def test_an_imported_research_note_is_exported_once(tartui):
    tags = ["TY  - JOUR", "TI  - Alpha", "RN  - Ask the author;", "RN  - Small sample", "ER  - "]
    Path("0.ris").write_text("\n".join(tags), encoding="utf-8")
    for number in (1, 2):
        tartui("add", f"p{number}", f"{number - 1}.ris")
        tartui("export", f"p{number}", "-o", f"{number}.ris")
        lines = Path(f"{number}.ris").read_text("utf-8-sig").split("\n")
        notes = [line.rstrip(";") for line in lines if line.startswith("RN")]
        assert notes == ["RN  - Ask the author", "RN  - Small sample"]
