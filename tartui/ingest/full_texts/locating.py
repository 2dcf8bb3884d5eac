"""Finding the file of a PDF that a project knows."""

from tartui.ingest.discovery import find_files
from tartui.ingest.file_result import FileResult
from tartui.store.full_texts import Pdf
from tartui.store.pages import PageSource, archives_around, find_pdf
from tartui.store.project import Project


def locate(project: Project, pdf: Pdf) -> FileResult:
    """The file, where it was or moved along with the project. From a ZIP it is unpacked, and
    lasts for as long as the result does."""
    source = PageSource(pdf.name, pdf.path, frozenset([pdf.digest]), attached=False)
    for archive in archives_around(project, source):
        for member in find_files([archive]):
            if member.digest == pdf.digest:
                return member
    return FileResult(find_pdf(project, source, "Attach"), named=True, digest=pdf.digest)
