"""PowerPoint (.pptx) files: each slide, hidden or not, with its notes and comments."""

import re
from collections.abc import Iterator

from lxml import etree

from tartui.ingest.office.package import Package
from tartui.ingest.office.runs import part_text
from tartui.ingest.office.text import OfficeText, lines

_BESIDE_A_SLIDE = ("diagramData", "chart", "notesSlide", "comments")


def slides_text(package: Package) -> OfficeText:
    main = package.main_part("ppt/presentation.xml")
    by_id = {id: name for id, relation, name in package.links(main) if relation == "slide"}
    listed = package.parsed(main).iter("{*}sldId")
    shown = [by_id[value] for slide in listed for value in slide.values() if value in by_id]
    slides = dict.fromkeys(shown + package.matching(r"ppt/slides/[^/]+\.xml"))
    texts = [lines(_slide(package, name)) for name in slides]
    texts.append(lines(dict.fromkeys(_on_every_slide(package))))
    return package.described("pptx", "\n\n".join(filter(None, texts)))


def _slide(package: Package, slide: str) -> Iterator[str]:
    beside = (name for relation in _BESIDE_A_SLIDE for name in package.related(slide, relation))
    for part in map(package.parsed, [slide, *beside]):
        etree.strip_elements(part, "{*}fld")  # the slide's number, or today's date
        yield part_text(part)
        yield from (comment.text for comment in part.iterfind("{*}cm/{*}text"))


def _on_every_slide(package: Package) -> Iterator[str]:
    """The masters' headers, footers and text boxes, without their "Click to edit"."""
    for name in package.matching(r"ppt/(\w+Masters|slideLayouts)/[^/]+\.xml"):
        for shape in package.parsed(name).iterfind(".//{*}sp"):
            placeholder = shape.find(".//{*}ph")
            if placeholder is None or placeholder.get("type") in ("hdr", "ftr"):
                yield re.sub(r"^(<\w+>|Header|Footer)$", "", part_text(shape))
