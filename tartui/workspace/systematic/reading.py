"""What the reader of full texts needs beside the review: the PDFs' pages."""

from tartui.store.full_texts import FullText, attached_to, full_text_of, rows_with_full_text
from tartui.workspace.workspace import Workspace


def full_text_for(workspace: Workspace, row: int) -> FullText | None:
    return full_text_of(workspace.project.database, row)


def has_full_text(workspace: Workspace, row: int) -> bool:
    return bool(attached_to(workspace.project.database, row))


def pdf_digests(workspace: Workspace) -> dict[int, str]:
    """For each record that has a PDF, a key that changes when it gets another."""
    return rows_with_full_text(workspace.project.database)
