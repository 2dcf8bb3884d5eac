"""Adding PDFs against a plain pypdf loop, and memory from 1,000 to 100,000 pages.

OCR is off, as pypdf reads no scans either.
"""

import argparse
import sys
from pathlib import Path

import pypdfium2 as pdfium
from common import SCRATCH, TARTUI, measure, report

SHORT = 4  # pages
PYPDF = """
import pathlib, sys, pypdf
for path in sorted(pathlib.Path(sys.argv[1]).glob("*.pdf")):
    for page in pypdf.PdfReader(path).pages:
        page.extract_text()
"""


def copies(originals, count):
    """A folder with that many copies of each. A closing comment makes each a new file."""
    folder = SCRATCH / f"copies-{count}"
    folder.mkdir()
    for copy in range(count):
        for path in originals:
            (folder / f"{copy}-{path.name}").write_bytes(path.read_bytes() + b"\n%%%d\n" % copy)
    return folder


def cut_up(originals):
    folder = SCRATCH / "short-files"
    folder.mkdir()
    for path in originals:
        whole = pdfium.PdfDocument(path)
        for start in range(0, len(whole), SHORT):
            part = pdfium.PdfDocument.new()
            part.import_pages(whole, list(range(len(whole))[start : start + SHORT]))
            part.save(folder / f"{start}-{path.name}")
    return folder


def joined(originals):
    folder, whole = SCRATCH / "long-file", pdfium.PdfDocument.new()
    folder.mkdir()
    for path in originals:
        whole.import_pages(pdfium.PdfDocument(path))
    whole.save(folder / "all.pdf")
    return folder


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of real data")
    parser.add_argument("--pages", type=int, default=100_000, help="of the largest run")
    given = parser.parse_args()
    originals = sorted((given.data / "catalogs").glob("*.pdf"))
    if not originals:
        sys.exit(f"Skipped: {given.data} has no catalogs folder.")
    pages = sum(len(pdfium.PdfDocument(path)) for path in originals)
    peer = pages / measure(sys.executable, "-c", PYPDF, originals[0].parent)[0]
    least = None
    for count in sorted({1, -(-given.pages // (10 * pages)), -(-given.pages // pages)}):
        folder = copies(originals, count)
        seconds, memory, _ = measure(*TARTUI, "add", SCRATCH / f"p{count}", folder, "--no-ocr")
        least = least or memory
        report(f"Pages a second, {count * pages:,} pages", count * pages / seconds, peer, "")
        report("  peak memory of one process; peer: the first run", memory, least, "MB")
    for shape, folder in (
        (f"files of {SHORT} pages", cut_up(originals)),
        ("one file", joined(originals)),
    ):
        peer = pages / measure(sys.executable, "-c", PYPDF, folder)[0]
        seconds = measure(*TARTUI, "add", folder.with_suffix(".tartui"), folder, "--no-ocr")[0]
        report(f"Pages a second, in {shape}", pages / seconds, peer, "")


if __name__ == "__main__":
    main()
