"""The diagram as SVG, for a file of its own or inside the HTML report."""

from lxml.builder import ElementMaker
from lxml.etree import _Element, tostring

from tartui.report.prisma.layout import (
    FONT_SIZE,
    LEADING,
    PADDING,
    SPACING,
    DiagramLayout,
    PlacedBox,
    Point,
)
from tartui.report.prisma.typesetting import wrapped

_NAMESPACE = "http://www.w3.org/2000/svg"
_NOTE_SIZE = 8
_ASCENT = 0.76 * LEADING  # from a line's top to its baseline
_make = ElementMaker(namespace=_NAMESPACE, nsmap={None: _NAMESPACE})


def _tag(name: str, /, *children: object, **attributes: object) -> _Element:
    values = {
        key.replace("_", "-"): f"{value:.1f}" if isinstance(value, float) else str(value)
        for key, value in attributes.items()
    }
    return _make(name, *children, **values)


def svg_of(layout: DiagramLayout) -> str:
    notes = [line for note in layout.notes for line in wrapped(note, layout.width - 4, _NOTE_SIZE)]
    width, height = layout.width, layout.height + LEADING * (len(notes) + 1)
    first = layout.height + LEADING * 1.5
    root = _tag(
        "svg",
        _tag("title", layout.title),
        _tag("rect", width=width, height=height, fill="#fff"),
        *map(_box, layout.boxes),
        *map(_arrow, layout.arrows),
        *(
            _tag("text", line, x=2, y=first + LEADING * place, font_size=_NOTE_SIZE)
            for place, line in enumerate(notes)
        ),
        width=f"{width:.0f}pt",
        height=f"{height:.0f}pt",
        viewBox=f"0 0 {width:.1f} {height:.1f}",
        font_family="Arial, Helvetica, 'Liberation Sans', sans-serif",
        font_size=FONT_SIZE,
    )
    return str(tostring(root, encoding="unicode", pretty_print=True))


def _box(box: PlacedBox) -> _Element:
    frame = {"x": box.x, "y": box.y, "width": box.width, "height": box.height}
    if box.fill:
        place = f"translate({box.centre:.1f} {box.middle:.1f}) rotate({-90 if box.upright else 0})"
        style = {"transform": place, "text_anchor": "middle", "font_weight": "bold"}
        name = _tag("text", box.paragraphs[0].text, y=_ASCENT - LEADING / 2, **style)
        return _tag("g", _tag("rect", **frame, rx=5, fill=f"#{box.fill}"), name)
    group = _tag("g", _tag("rect", **frame, fill="#fff", stroke="#000", stroke_width=0.8))
    y = box.middle - box.text_height / 2 + _ASCENT
    for paragraph in box.paragraphs:
        for line in paragraph.lines:
            x = box.x + PADDING + paragraph.indent
            group.append(_tag("text", line.replace("\xa0", " "), x=x, y=y))
            y += LEADING
        y += SPACING
    return group


def _arrow(points: list[Point]) -> _Element:
    """Its head is a shape, as some programs that journals use drop markers."""
    (from_x, from_y), (x, y) = points[-2:]
    length = abs(x - from_x) + abs(y - from_y)
    across, down = (x - from_x) / length, (y - from_y) / length
    base_x, base_y = x - 6 * across, y - 6 * down
    head = [(x, y), *((base_x + side * down, base_y + side * across) for side in (3, -3))]
    shaft = _listed([*points[:-1], (base_x, base_y)])
    return _tag(
        "g",
        _tag("polyline", points=shaft, fill="none", stroke="#000", stroke_width=0.8),
        _tag("polygon", points=_listed(head)),
    )


def _listed(points: list[Point]) -> str:
    return " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
