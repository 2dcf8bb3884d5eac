"""Build the sample catalog PDFs from the Markdown files beside this script.

In a source file, "# " names the college, "## " starts a page, "### " is a
subheading and "- " is a list item. Any other line is a paragraph.
"""

from datetime import datetime
from pathlib import Path

from fpdf import FPDF

SOURCE = Path(__file__).resolve().parent
OUTPUT = SOURCE.parent / "catalogs"
# A fixed date makes a rebuild of unchanged text byte-identical.
CREATED = datetime.fromisoformat("2024-01-01T00:00:00+00:00")
NAVY = (28, 58, 98)
GRAY = (110, 110, 110)
BLACK = (0, 0, 0)


class Catalog(FPDF):
    """A catalog with a running header and page numbers."""

    def __init__(self, college: str) -> None:
        super().__init__(format="letter")
        self.college = college
        self.set_margins(28, 20)
        self.set_title(f"{college} Catalog")
        self.set_subject("Synthetic catalog of a fictional college")
        self.set_creation_date(CREATED)

    def header(self) -> None:
        self.set_font("Helvetica", size=9)
        self.set_text_color(*GRAY)
        self.set_draw_color(*GRAY)
        self.cell(0, 7, f"{self.college} | Catalog", border="B")
        self.ln(16)

    def footer(self) -> None:
        self.set_y(-20)
        self.set_font("Helvetica", size=9)
        self.set_text_color(*GRAY)
        self.cell(0, 7, str(self.page_no()), align="C")

    def heading(self, text: str, size: int) -> None:
        self.set_font("Helvetica", "B", size)
        self.set_text_color(*NAVY)
        self.multi_cell(0, size / 2, text, align="L", new_x="LMARGIN", new_y="NEXT")

    def paragraph(self, text: str, indent: int = 0) -> None:
        self.set_font("Times", size=13)
        self.set_text_color(*BLACK)
        self.set_x(self.l_margin + indent)
        self.multi_cell(0, 7, text, align="L", new_x="LMARGIN", new_y="NEXT")


def build(source: Path) -> Path:
    """Write the PDF for one source file and return its path."""
    front, *pages = source.read_text(encoding="utf-8").split("\n## ")
    pdf = Catalog(front.removeprefix("# ").strip())
    for number, page in enumerate(pages, start=1):
        title, *lines = page.splitlines()
        pdf.add_page()
        pdf.start_section(title)
        pdf.heading(title, 19)
        for line in lines:
            if not line:
                pdf.ln(4)
            elif line.startswith("### "):
                pdf.heading(line.removeprefix("### "), 13)
            else:
                pdf.paragraph(line, indent=6 if line.startswith("- ") else 0)
        # An overflow would shift the page numbers that catalog_labels.csv refers to.
        if pdf.page_no() != number:
            raise SystemExit(f"{source.name}: '{title}' does not fit on one page")
    target = OUTPUT / f"{source.stem}.pdf"
    pdf.output(str(target))
    return target


def main() -> None:
    OUTPUT.mkdir(exist_ok=True)
    for source in sorted(SOURCE.glob("*.md")):
        print(build(source))


if __name__ == "__main__":
    main()
