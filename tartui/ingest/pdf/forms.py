"""What was typed into a PDF's form fields or onto its pages, which is no part of their text."""

import re
from collections.abc import Callable
from ctypes import POINTER, c_ulong, cast, create_string_buffer
from typing import Any

from pypdfium2 import raw

from tartui.model.text import clean, one_line

_TYPED_ON = (raw.FPDF_ANNOT_FREETEXT, raw.FPDF_ANNOT_TEXT)  # a text box, a sticky note
_TICKED = (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON)
_CHOSEN = (raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX)


def entries_on(page: Any, form: Any) -> tuple[list[str], bool]:
    """A line for each answer or note, and whether a file is clipped to the page.

    `form` is None if the file declares no form.
    """
    count, entries, has_file = raw.FPDFPage_GetAnnotCount(page), [], False
    if count and form:
        raw.FORM_OnAfterLoadPage(page, form)
    for index in range(count):
        annotation = raw.FPDFPage_GetAnnot(page, index)
        kind = raw.FPDFAnnot_GetSubtype(annotation)
        if kind == raw.FPDF_ANNOT_WIDGET:
            entries.append(_field(annotation, form))
        elif kind in _TYPED_ON:
            entries.append(_string(raw.FPDFAnnot_GetStringValue, annotation, b"Contents"))
        elif kind == raw.FPDF_ANNOT_FILEATTACHMENT:
            has_file = True
        raw.FPDFPage_CloseAnnot(annotation)
    if count and form:
        raw.FORM_OnBeforeClosePage(page, form)
    return list(dict.fromkeys(filter(None, entries))), has_file


def xfa_entries(pdf: Any) -> list[str]:
    """The answers in a form that exists only as XML, whose pages just ask for Adobe's reader."""
    if raw.FPDF_GetFormType(pdf) != raw.FORMTYPE_XFA_FULL:
        return []
    from lxml import etree  # slow to load

    content, size = b"", c_ulong()
    for index in range(raw.FPDF_GetXFAPacketCount(pdf)):
        raw.FPDF_GetXFAPacketContent(pdf, index, None, 0, size)
        packet = create_string_buffer(size.value)
        raw.FPDF_GetXFAPacketContent(pdf, index, packet, size.value, size)
        content += packet.raw
    parser = etree.XMLParser(resolve_entities=False, recover=True)
    root = etree.fromstring(b"<all>%s</all>" % re.sub(rb"<\?xml[^>]*>", b"", content), parser)
    return [
        f"{value.tag.rpartition('}')[2]}: {answer}"
        for data in root.iterfind(".//{*}datasets/{*}data")
        for value in data.iter("{*}*")
        if (answer := clean(value.text or "").strip())
    ]


def _field(widget: Any, form: Any) -> str:
    if form:
        answer = _answer(widget, form)
        name = _string(raw.FPDFAnnot_GetFormFieldAlternateName, form, widget)
        name = name or _string(raw.FPDFAnnot_GetFormFieldName, form, widget).rpartition(".")[2]
    else:  # joining PDFs often drops the form and keeps its fields
        answer = _string(raw.FPDFAnnot_GetStringValue, widget, b"V")
        name = _string(raw.FPDFAnnot_GetStringValue, widget, b"T")
    if answer in ("", "Off"):
        return ""
    name = one_line(re.sub(r"\[\d+\]$", "", name)).rstrip(":")
    return f"{name}: {answer}" if name else answer


def _answer(widget: Any, form: Any) -> str:
    kind = raw.FPDFAnnot_GetFormFieldType(form, widget)
    if kind in _TICKED and not raw.FPDFAnnot_IsChecked(form, widget):
        return ""
    options = range(raw.FPDFAnnot_GetOptionCount(form, widget)) if kind in _CHOSEN else ()
    chosen = [
        _string(raw.FPDFAnnot_GetOptionLabel, form, widget, option)
        for option in options
        if raw.FPDFAnnot_IsOptionSelected(form, widget, option)
    ]
    return "; ".join(chosen) or _string(raw.FPDFAnnot_GetFormFieldValue, form, widget)


def _string(getter: Callable[..., int], *arguments: object) -> str:
    """PDFium gives the size first, and then UTF-16 with a closing zero."""
    size = getter(*arguments, None, 0)
    buffer = create_string_buffer(size)
    getter(*arguments, cast(buffer, POINTER(raw.FPDF_WCHAR)), size)
    return clean(buffer.raw[:-2].decode("utf-16-le", "replace")).strip()
