"""The Word file for a manuscript: the diagram in shapes, the methods paragraph and the tables."""

from datetime import UTC, datetime
from importlib.resources import files
from itertools import pairwise
from pathlib import Path

import docx
from docx.document import Document
from docx.enum.section import WD_ORIENTATION
from docx.oxml import OxmlElement, parse_xml
from docx.section import Section
from docx.shared import Mm, Pt, RGBColor
from jinja2 import Environment, StrictUndefined

from tartui.model.text import clean
from tartui.report.methods.paragraph import Methods
from tartui.report.prisma.layout import FONT_SIZE, LEADING, PADDING, SPACING, DiagramLayout
from tartui.report.prisma.tables import PaperTable

_A4 = Mm(210).pt, Mm(297).pt
_MARGIN = 50  # points, as are all lengths here
_FIGURE_MARGIN = 32
_CAPTION_ROOM = 90
_LONGEST_PAGE = 1584  # Word's limit
_LEAST_SCALE = 7 / FONT_SIZE


def write_word(
    path: Path, layout: DiagramLayout, methods: Methods, tables: list[PaperTable]
) -> None:
    document = docx.Document()
    _set_up(document, layout.title)
    _add_diagram(document, layout)
    _size_page(document.add_section(), *_A4, _MARGIN)
    document.add_heading("Methods", 1)
    document.add_paragraph(clean(methods.text))
    if methods.references:
        document.add_heading("References", 1)
    for reference in methods.references:
        document.add_paragraph(reference)
    for number, table in enumerate(tables, 1):
        document.add_heading(f"Table {number}. {table.title}", 2)
        _add_table(document, table)
    document.save(str(path))


def _set_up(document: Document, title: str) -> None:
    """The library's template has its own author, dates and colours."""
    properties = document.core_properties
    properties.title, properties.author, properties.comments = title, "", ""
    properties.created = properties.modified = datetime.now(UTC)
    for name, size in {"Normal": 10, "Heading 1": 13, "Heading 2": 11}.items():
        font = document.styles[name].font
        font.element.get_or_add_rPr()._remove_rFonts()  # a theme's font would overrule the name
        font.name, font.size, font.color.rgb = "Arial", Pt(size), RGBColor(0, 0, 0)
    for name in ("Note", "Table Text"):
        style = document.styles.add_style(name, document.styles["Normal"].type)
        style.base_style, style.font.size = document.styles["Normal"], Pt(8.5)
        spacing = style.paragraph_format
        spacing.space_before, spacing.space_after, spacing.line_spacing = Pt(1), Pt(1), 1


def _size_page(section: Section, width: float, height: float, margin: float) -> None:
    section.orientation = WD_ORIENTATION.LANDSCAPE if width > height else WD_ORIENTATION.PORTRAIT
    section.page_width, section.page_height = Pt(width), Pt(height)
    section.left_margin = section.right_margin = Pt(margin)
    section.top_margin = section.bottom_margin = Pt(margin)


def _add_diagram(document: Document, layout: DiagramLayout) -> None:
    """On A4, either way up. The page grows longer before the text gets too small to read."""

    def scale_on(page: tuple[float, float]) -> float:
        width, height = (side - 2 * _FIGURE_MARGIN for side in page)
        return min(1, width / layout.width, (height - _CAPTION_ROOM) / layout.height)

    width, height = max(_A4, _A4[::-1], key=scale_on)
    if scale_on((width, height)) < _LEAST_SCALE:
        width = next((w for w in _A4 if scale_on((w, _LONGEST_PAGE)) >= _LEAST_SCALE), _A4[1])
        needed = _LEAST_SCALE * layout.height + 2 * _FIGURE_MARGIN + _CAPTION_ROOM + 1
        height = min(needed, _LONGEST_PAGE)
    _size_page(document.sections[0], width, height, _FIGURE_MARGIN)
    heading = document.add_heading(f"Figure 1. {layout.title}", 2)
    heading.paragraph_format.space_before, heading.paragraph_format.space_after = Pt(0), Pt(6)
    scale, figure = scale_on((width, height)), document.add_paragraph(style="Note")
    figure.paragraph_format.space_after = Pt(layout.height * scale)  # the shapes float over it
    figure._p.extend(list(parse_xml(_shapes(layout, scale))))
    for note in layout.notes:
        document.add_paragraph(note, "Note")


def _shapes(layout: DiagramLayout, scale: float) -> str:
    """python-docx has no calls for shapes, so they come from a template."""
    environment = Environment(autoescape=True, undefined=StrictUndefined)
    environment.filters["emu"] = lambda points: Pt(points * scale).emu
    environment.filters["twips"] = lambda points: int(20 * points * scale)
    template = files("tartui.report.prisma").joinpath("shapes.xml").read_text(encoding="utf-8")
    return environment.from_string(template).render(
        layout=layout,
        segments=[(a, b, b == arrow[-1]) for arrow in layout.arrows for a, b in pairwise(arrow)],
        half_points=max(2, int(2 * FONT_SIZE * scale)),
        leading=LEADING,
        padding=PADDING,
        spacing=SPACING,
    )


def _add_table(document: Document, content: PaperTable) -> None:
    table = document.add_table(0, len(content.columns), "Table Grid")
    table.autofit = False
    share = (_A4[0] - 2 * _MARGIN) / sum(content.columns.values())
    for column, weight in zip(table.columns, content.columns.values(), strict=True):
        column.width = Pt(weight * share)
    style = document.styles["Table Text"].style_id
    for number, texts in enumerate([list(content.columns), *content.rows]):
        row = table.add_row()
        for cell, text in zip(row.cells, texts, strict=True):
            paragraph = cell.paragraphs[0]
            paragraph._p.style = style  # the public setter searches all styles each time
            paragraph.add_run(clean(text)).bold = number == 0 or None
        if number == 0:
            row._tr.get_or_add_trPr().append(OxmlElement("w:tblHeader"))  # repeats on each page
