import io

import pytest
from fpdf import FPDF
from PIL import Image
from pypdf import PdfWriter
from pypdf.annotations import FreeText
from pypdf.generic import (
    ArrayObject,
    BooleanObject,
    DictionaryObject,
    NameObject,
    NumberObject,
    StreamObject,
    TextStringObject,
)

from tartui.ingest.pdf.job import PdfJob
from tartui.ingest.pdf.pages import extract


def printed(picture=None):
    pdf = FPDF()
    pdf.add_page()
    if picture:
        pdf.image(picture, 0, 0, pdf.w, pdf.h)
    pdf.set_font("helvetica")
    pdf.set_y(pdf.h / 2)
    pdf.multi_cell(0, text="Claim for travel costs. " * 12)
    return bytes(pdf.output())


def pdf_object(value):
    if isinstance(value, dict):
        return DictionaryObject({NameObject(f"/{k}"): pdf_object(v) for k, v in value.items()})
    if isinstance(value, list):
        return ArrayObject(map(pdf_object, value))
    if isinstance(value, str):
        return NameObject(value) if value.startswith("/") else TextStringObject(value)
    return NumberObject(value)


def filled(fields, declared=True):
    writer = PdfWriter(io.BytesIO(printed()))
    for field in fields:
        writer.add_annotation(0, pdf_object({"Subtype": "/Widget", "Rect": [9, 9, 99, 29]} | field))
    if declared:
        form = DictionaryObject({NameObject("/Fields"): ArrayObject(writer.pages[0]["/Annots"])})
        writer.root_object[NameObject("/AcroForm")] = form
    writer.add_annotation(0, FreeText(text="Typed on top", rect=(9, 40, 99, 60)))
    writer.write(output := io.BytesIO())
    return output.getvalue()


def page_of(content):
    return extract(PdfJob(content, "a.pdf", ())).contents.documents[0]


def test_answers_of_every_kind_follow_the_printed_text():
    states = {"N": {"Yes": {}, "Off": {}}}
    fields = [
        {"FT": "/Tx", "T": "f1[0]", "TU": "Purpose:", "V": "Visit to Łódź"},
        {"FT": "/Tx", "T": "Empty"},
        {"FT": "/Btn", "T": "Receipts", "V": "/Yes", "AS": "/Yes", "AP": states},
        {"FT": "/Btn", "T": "Advance", "V": "/Off", "AS": "/Off", "AP": states},
        {"FT": "/Ch", "T": "By", "V": "2", "Opt": [["1", "Car"], ["2", "Train"]]},
    ]
    lines = page_of(filled(fields)).text.splitlines()
    assert lines[-4:] == ["Purpose: Visit to Łódź", "Receipts: Yes", "By: Train", "Typed on top"]


def test_answers_outlive_the_form_that_declared_them():
    content = filled([{"FT": "/Tx", "T": "Name", "V": "Ann"}], declared=False)
    assert "Name: Ann" in page_of(content).text


@pytest.mark.parametrize("picture", [None, Image.linear_gradient("L")])
def test_a_scan_with_text_gets_a_thumbnail_only_to_be_compared(picture):
    [page] = extract(PdfJob(printed(picture), "a.pdf", may_replace=True)).contents.documents
    assert ("scan" in page.details) == (picture is not None)
    assert "scan" not in page_of(printed(picture)).details


def test_the_answers_of_a_form_that_exists_only_as_xfa():
    writer, form = PdfWriter(io.BytesIO(printed())), StreamObject()
    form.set_data(
        '<?xml version="1.0"?><x:xdp xmlns:x="urn:x"><x:template>Layout</x:template><x:datasets>'
        "<x:data><claim><City>Łódź</City><Empty/></claim></x:data></x:datasets></x:xdp>".encode()
    )
    writer.root_object[NameObject("/NeedsRendering")] = BooleanObject(True)
    writer.root_object[NameObject("/AcroForm")] = DictionaryObject(
        {NameObject("/XFA"): writer._add_object(form)}
    )
    writer.write(output := io.BytesIO())
    assert page_of(output.getvalue()).text.splitlines()[1:] == ["City: Łódź"]
