"""Writing a report in the format that its name asks for."""

from collections.abc import Mapping
from importlib.metadata import version
from pathlib import Path
from typing import Any

from tartui.output.destination import replacing, write_table
from tartui.output.export import check_export
from tartui.report import audit
from tartui.report.facts import Facts
from tartui.report.methods.paragraph import Methods, methods_paragraph
from tartui.report.prisma.layout import lay_out
from tartui.review.live import Review

SUFFIXES = (".html", ".htm", ".docx", ".svg")


def write_report(
    review: Review,
    path: Path | None,
    rates: Mapping[str, float] | None = None,
    currency: str = "",
    audit_path: Path | None = None,
) -> dict[str, Any]:
    """Of the team's `review`; returns the figures. `rates` are hourly, by name; "" is everyone."""
    project = review.project
    if path:
        check_export(project, path, suffixes=SUFFIXES)
    if audit_path:
        check_export(project, audit_path)
    facts = Facts(review, rates or {})
    methods = methods_paragraph(facts, version("tartui"))
    if path:
        with replacing(path) as draft:
            _write(draft, facts, methods, currency)
    if audit_path:
        write_table(audit_path, audit.COLUMNS, facts.log)
    return {
        "output": path and str(path),
        "topic": review.topic.name,
        **facts.summary(),
        "methods": methods.text,
        "references": methods.references,
    }


def _write(draft: Path, facts: Facts, methods: Methods, currency: str) -> None:
    """Each format loads only its own library."""
    layout = lay_out(facts.diagram)
    if draft.suffix.lower() == ".svg":
        from tartui.report.prisma.svg import svg_of

        draft.write_text(svg_of(layout), encoding="utf-8")
    elif draft.suffix.lower() == ".docx":
        from tartui.report.word import write_word

        write_word(draft, layout, methods, facts.tables)
    else:
        from tartui.report.page import write_page

        write_page(draft, facts, layout, methods, currency)
