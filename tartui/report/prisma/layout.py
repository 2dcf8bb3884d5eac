"""Where the diagram's boxes and arrows lie, in points. SVG and Word draw the same layout."""

from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from tartui.report.prisma.diagram import FlowDiagram, Lane, Statement, Wording
from tartui.report.prisma.typesetting import wrapped

FONT_SIZE, LEADING, PADDING, INDENT = 9, 11, 6, 8
SPACING = 2.5  # between paragraphs
_MARGIN, _GAP, _BAND = 2, 22, 20
_LEAST_HEIGHT = 37
_LEAST_BAND = 72  # room for the word "Identification"
_YELLOW, _GREY, _BLUE = "FFC000", "DCDCDC", "A9C8EA"


class SetText(NamedTuple):
    """A paragraph, whole and in lines."""

    text: str
    lines: list[str]
    indent: float = 0


@dataclass
class PlacedBox:
    """With a `fill` it is a heading, whose text is bold and centred."""

    x: float
    y: float
    width: float
    height: float
    paragraphs: list[SetText]
    fill: str = ""
    upright: bool = False  # its text runs from the bottom up

    @property
    def right(self) -> float:
        return self.x + self.width

    @property
    def bottom(self) -> float:
        return self.y + self.height

    @property
    def centre(self) -> float:
        return self.x + self.width / 2

    @property
    def middle(self) -> float:
        return self.y + self.height / 2

    @property
    def text_height(self) -> float:
        return sum(LEADING * len(each.lines) + SPACING for each in self.paragraphs) - SPACING


Point = tuple[float, float]


@dataclass
class DiagramLayout:
    title: str
    notes: list[str]
    boxes: list[PlacedBox] = field(default_factory=list)
    arrows: list[list[Point]] = field(default_factory=list)  # straight, or down and then sideways

    @property
    def width(self) -> float:
        return max(box.right for box in self.boxes) + _MARGIN

    @property
    def height(self) -> float:
        return max(box.bottom for box in self.boxes) + _MARGIN


def lay_out(diagram: FlowDiagram) -> DiagramLayout:
    layout = DiagramLayout(diagram.title, diagram.notes)
    width = 160 if len(diagram.lanes) > 1 else 180 if diagram.previous else 200
    left = _MARGIN + _BAND + _GAP / 2
    previous = _box(diagram.previous, left, 112)
    if diagram.previous:
        layout.boxes.append(_heading("Previous studies", left, previous.width, _GREY))
        left = previous.right + _GAP
    lanes = []
    for place, lane in enumerate(diagram.lanes):
        x, fill = left + 2 * place * (width + _GAP), _GREY if place else _YELLOW
        layout.boxes.append(_heading(lane.title, x, 2 * width + _GAP, fill))
        lanes.append(_lane_boxes(lane, x, width))

    rows = [[box for pair in pairs for box in pair] for pairs in zip(*lanes, strict=True)]
    included, total = _box(diagram.included, left, width), _box(diagram.total, left, width)
    if diagram.previous:
        rows[0].insert(0, previous)
    rows += [[included], [total]] if diagram.total else [[included]]
    _stack(layout, rows, last_sieve=len(lanes[0]) - 1)

    for lane_boxes in lanes:
        pairs = [pair for pair in lane_boxes if pair]
        for main, *aside in pairs:
            layout.arrows += [[(main.right, main.middle), (box.x, main.middle)] for box in aside]
        mains = [pair[0] for pair in pairs]
        layout.arrows += [_arrow(one, other) for one, other in pairwise([*mains, included])]
    if diagram.total:
        layout.arrows += [_arrow(included, total), _arrow(previous, total)]
    return layout


def _lane_boxes(lane: Lane, x: float, width: float) -> list[list[PlacedBox]]:
    """For each sieve: no box, its main one, or that and the one beside it."""
    places = (x, x + width + _GAP)
    return [
        [_box(words, at, width) for words, at in zip(sieve or (), places, strict=False) if words]
        for sieve in lane.sieves
    ]


def _stack(layout: DiagramLayout, rows: list[list[PlacedBox]], last_sieve: int) -> None:
    """The boxes of a row share their middle, so that the arrows between them are level."""
    y, spans = layout.height + _GAP / 2, []
    for number, row in enumerate(rows):
        height = max(box.height for box in row)
        if number == 0:
            height = max(height, _LEAST_BAND)
        for box in row:
            box.height = height if number == 0 else box.height
            box.y = y + (height - box.height) / 2
        layout.boxes += row
        spans.append((y, y + height))
        y += height + _GAP
    bands = {
        "Identification": spans[:1],
        "Screening": spans[1 : last_sieve + 1],
        "Included": spans[last_sieve + 1 :],
    }
    for name, spanned in bands.items():
        top, bottom = spanned[0][0], spanned[-1][1]
        more = max(0, 54 - (bottom - top)) / 2  # a single row is lower than its band's name
        text = [SetText(name, [name])]
        band = PlacedBox(_MARGIN, top - more, _BAND, bottom - top + 2 * more, text, _BLUE, True)
        layout.boxes.append(band)


def _arrow(start: PlacedBox, end: PlacedBox) -> list[Point]:
    first = start.centre, start.bottom
    if start.x == end.x:
        return [first, (end.centre, end.y)]
    return [
        first,
        (start.centre, end.middle),
        (end.right if end.x < start.x else end.x, end.middle),
    ]


def _heading(title: str, x: float, width: float, fill: str) -> PlacedBox:
    return PlacedBox(x, _MARGIN, width, _BAND + 2, [SetText(title, [title])], fill)


def _box(wording: Wording, x: float, width: float) -> PlacedBox:
    paragraphs = []
    for statement in wording:
        indent = statement.depth * INDENT
        for text in _texts(statement, alone=len(wording) == 1):
            lines = wrapped(text, width - 2 * PADDING - indent, FONT_SIZE)
            paragraphs.append(SetText(text, lines, indent))
    box = PlacedBox(x, 0, width, 0, paragraphs)
    box.height = max(box.text_height + 2 * PADDING, _LEAST_HEIGHT)
    return box


def _texts(statement: Statement, alone: bool) -> list[str]:
    if statement.n is None:
        return [statement.words]
    if alone:
        return [statement.words, f"(n = {statement.n:,})"]
    return [f"{statement.words} (n\xa0=\xa0{statement.n:,})"]
