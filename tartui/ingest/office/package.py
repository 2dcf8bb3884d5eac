"""The ZIP of XML parts that a .docx, .pptx, .xlsx or OpenDocument file is."""

import posixpath
import re
import zipfile
from collections.abc import Iterator
from urllib.parse import unquote

from lxml import etree

from tartui.ingest.archive import member_bytes
from tartui.ingest.containers.held import Held
from tartui.ingest.office.text import OfficeText
from tartui.ingest.text.elements import Element
from tartui.model.errors import TartuiError
from tartui.model.text import one_line


class Package:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive, self.names = archive, dict.fromkeys(archive.namelist())

    def main_part(self, usual: str) -> str:
        main = next(iter(self.related("", "officeDocument")), usual)
        if main not in self.names:
            raise TartuiError("damaged: its text is missing")
        return main

    def links(self, part: str) -> Iterator[tuple[str, str, str]]:
        """The id, relation and name of each part that this one names. The package is ""."""
        folder, name = posixpath.split(part)
        for link in self.parsed(posixpath.join(folder, "_rels", f"{name}.rels")):
            target = posixpath.join(folder, unquote(link.get("Target", "")))
            relation = link.get("Type", "").rpartition("/")[2]
            yield link.get("Id", ""), relation, posixpath.normpath(target).lstrip("/")

    def related(self, part: str, *relations: str) -> list[str]:
        return [name for _, relation, name in self.links(part) if relation in relations]

    def matching(self, pattern: str) -> list[str]:
        """In the order of their numbers."""
        names = filter(re.compile(pattern).fullmatch, self.names)
        return sorted(names, key=lambda name: (len(name), name))

    def parsed(self, name: str) -> Element:
        if name not in self.names:
            return etree.Element("absent")
        parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
        try:
            return etree.fromstring(self.content(name), parser)
        except etree.XMLSyntaxError as error:
            raise TartuiError("damaged: its XML is broken") from error

    def content(self, name: str) -> bytes:
        return member_bytes(self._archive, name)

    def held(self, names: list[str]) -> list[Held]:
        present = (name for name in dict.fromkeys(names) if name in self.names)
        return [Held(one_line(posixpath.basename(name)), self.content(name)) for name in present]

    def described(self, format: str, text: str) -> OfficeText:
        """With the properties and the embedded files of a Microsoft package."""
        core = next(iter(self.related("", "core-properties")), "docProps/core.xml")
        about = properties(self.parsed(core))
        title, authors, date = (about.get(name, "") for name in ("title", "creator", "created"))
        embedded = self.held(self.matching(r".*/embeddings/[^/]+"))
        return OfficeText(format, text, title, authors, date[:10], embedded)


def properties(part: Element) -> dict[str, str]:
    return {item.tag.rpartition("}")[2]: one_line(item.text or "") for item in part.iter("{*}*")}
