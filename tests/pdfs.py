"""Small PDFs whose every line is placed by the test."""

from pathlib import Path

from fpdf import FPDF

BODY, TOP, STEP = 10, 150, 13


def write_pdf(name, pages, password=None):
    """A page is a list of lines: text, "# heading", (x, y, text), or a function of the PDF."""
    pdf = FPDF(unit="pt", format="letter")
    if password is not None:
        pdf.set_encryption("owner", password)
    for page in pages:
        pdf.add_page()
        for number, line in enumerate(page):
            if callable(line):
                line(pdf)
                continue
            x, y, text = line if isinstance(line, tuple) else (60, TOP + 2 * STEP * number, line)
            heading = text.startswith("# ")
            pdf.set_font("helvetica", "B" * heading, 16 if heading else BODY)
            pdf.text(x, y, text.removeprefix("# "))
    Path(name).parent.mkdir(exist_ok=True)
    pdf.output(str(name))
    return Path(name)


def scan(pdf):
    from PIL import Image

    pdf.image(Image.new("L", (8, 8), 128), 0, 0, pdf.w, pdf.h)


def prose(subject, count=5):
    return [f"Line {'abcdefghij'[n]} is about {subject} and nothing else." for n in range(count)]
