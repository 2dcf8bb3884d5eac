"""The report as one HTML page."""

import base64
import gzip
import hashlib
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path
from typing import Any

import orjson
from jinja2 import Environment, StrictUndefined
from markupsafe import Markup

from tartui.model.clock import now
from tartui.model.text import counted, one_line
from tartui.output.destination import write_table
from tartui.report import audit, charts
from tartui.report.effort import LONGEST_GAP
from tartui.report.facts import Facts
from tartui.report.methods.paragraph import Methods
from tartui.report.prisma.layout import DiagramLayout
from tartui.report.prisma.svg import svg_of
from tartui.validate import wording as validation_text


def write_page(
    path: Path, facts: Facts, layout: DiagramLayout, methods: Methods, currency: str
) -> None:
    """`path` is a draft, in a folder that takes scratch files."""
    script = _asset("audit.js")
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    environment.filters |= {"n": "{:,}".format, "counted": counted, "duration": _duration}
    environment.filters["money"] = lambda amount: f"{amount:,.2f} {one_line(currency)}".strip()
    page = environment.from_string(_asset("report.html")).render(
        name=one_line(facts.project.path.stem),
        topic=facts.topic,
        made=now(),
        version=version("tartui"),
        facts=facts,
        title=layout.title,
        diagram=Markup(svg_of(layout)),
        tables=facts.tables,
        methods=methods,
        charts=charts,
        text=validation_text,
        longest_gap=LONGEST_GAP,
        log=_for_script(facts.log),
        packed_csv=_packed_csv(facts.log, path.with_name("log.csv")),
        style=Markup(_asset("report.css")),
        script=Markup(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    path.write_text(page, encoding="utf-8")


def _asset(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")


def _duration(seconds: float) -> str:
    if not seconds:
        return "not timed"
    if seconds < 59.95:
        return f"{seconds:.1f} s"
    hours, minutes = divmod(round(seconds / 60), 60)
    return f"{hours:,} h {minutes} min" if seconds >= 3600 else f"{seconds / 60:.1f} min"


def _packed_csv(log: list[dict[str, Any]], scratch: Path) -> str:
    """The page's download: the very file that `--audit` writes, as gzip in base 64."""
    write_table(scratch, audit.COLUMNS, log)
    return base64.b64encode(gzip.compress(scratch.read_bytes(), 5)).decode()


def _for_script(log: list[dict[str, Any]]) -> Markup:
    """JSON that cannot end its <script>."""
    data = {"columns": audit.COLUMNS, "rows": [list(row.values()) for row in log]}
    return Markup(orjson.dumps(data).replace(b"<", b"\\u003c").decode())
