"""The XML around a workbook's rows: the least that ECMA-376 asks for, and a bold heading."""

from collections.abc import Sequence

BOLD = ' s="1"'

_XML = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
_SCHEMAS = "http://schemas.openxmlformats.org"
_MAIN = f'xmlns="{_SCHEMAS}/spreadsheetml/2006/main"'
_RELATION = f"{_SCHEMAS}/officeDocument/2006/relationships"
_TYPE = "application/vnd.openxmlformats-"
_PART_TYPE = f"{_TYPE}officedocument.spreadsheetml"
_FONT = '<sz val="11"/><name val="Calibri"/><family val="2"/>'
_PLAIN = 'numFmtId="0" fillId="0" borderId="0"'
_STYLES = (
    f"{_XML}<styleSheet {_MAIN}>"
    f'<fonts count="2"><font>{_FONT}</font><font><b/>{_FONT}</font></fonts>'
    '<fills count="2"><fill><patternFill patternType="none"/></fill>'
    '<fill><patternFill patternType="gray125"/></fill></fills>'
    '<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>'
    f'<cellStyleXfs count="1"><xf {_PLAIN} fontId="0"/></cellStyleXfs>'
    f'<cellXfs count="2"><xf {_PLAIN} fontId="0" xfId="0"/>'
    f'<xf {_PLAIN} fontId="1" xfId="0" applyFont="1"/></cellXfs>'
    '<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>'
    "</styleSheet>"
)


def letters(column: int) -> str:
    """A for 0, and AA for 26."""
    before, last = divmod(column, 26)
    return (letters(before - 1) if before else "") + chr(ord("A") + last)


def sheet_part(index: int) -> str:
    return f"xl/worksheets/sheet{index + 1}.xml"


def sheet_frame(widths: Sequence[int], height: int) -> tuple[str, str]:
    """What goes before and after so many rows. The first is frozen, and filters the others."""
    area = f"A1:{letters(len(widths) - 1)}{height}"
    columns = "".join(
        f'<col min="{number}" max="{number}" width="{width}.7109375" customWidth="1"/>'
        for number, width in enumerate(widths, 1)  # the fraction is a cell's padding
    )
    return (
        f'{_XML}<worksheet {_MAIN}><dimension ref="{area}"/>'
        '<sheetViews><sheetView workbookViewId="0">'
        '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/>'
        '<selection pane="bottomLeft"/></sheetView></sheetViews>'
        f'<sheetFormatPr defaultRowHeight="15"/><cols>{columns}</cols><sheetData>',
        f'</sheetData><autoFilter ref="{area}"/></worksheet>',
    )


def other_parts(width: int, heights: Sequence[int]) -> dict[str, str]:
    """By name, for sheets of so many columns and rows."""
    sheets = filters = ""
    for index, height in enumerate(heights):
        name = f"Records {index + 1}" if index else "Records"
        sheets += f'<sheet name="{name}" sheetId="{index + 1}" r:id="rId{index + 1}"/>'
        filters += (
            f'<definedName name="_xlnm._FilterDatabase" localSheetId="{index}" hidden="1">'
            f"'{name}'!$A$1:${letters(width - 1)}${height}</definedName>"
        )
    kinds = dict.fromkeys(map(sheet_part, range(len(heights))), "worksheet")
    kinds["xl/styles.xml"] = "styles"
    overrides = "".join(
        f'<Override PartName="/{part}" ContentType="{_PART_TYPE}.{kind}+xml"/>'
        for part, kind in {"xl/workbook.xml": "sheet.main", **kinds}.items()
    )
    return {
        "[Content_Types].xml": (
            f'{_XML}<Types xmlns="{_SCHEMAS}/package/2006/content-types">'
            f'<Default Extension="rels" ContentType="{_TYPE}package.relationships+xml"/>'
            f'<Default Extension="xml" ContentType="application/xml"/>{overrides}</Types>'
        ),
        "_rels/.rels": _relationships({"xl/workbook.xml": "officeDocument"}, ""),
        "xl/_rels/workbook.xml.rels": _relationships(kinds, "xl/"),
        "xl/workbook.xml": (
            f'{_XML}<workbook {_MAIN} xmlns:r="{_RELATION}"><bookViews><workbookView/></bookViews>'
            f"<sheets>{sheets}</sheets><definedNames>{filters}</definedNames></workbook>"
        ),
        "xl/styles.xml": _STYLES,
    }


def _relationships(kinds: dict[str, str], folder: str) -> str:
    listed = "".join(
        f'<Relationship Id="rId{number}" Type="{_RELATION}/{kind}" '
        f'Target="{part.removeprefix(folder)}"/>'
        for number, (part, kind) in enumerate(kinds.items(), 1)
    )
    namespace = f"{_SCHEMAS}/package/2006/relationships"
    return f'{_XML}<Relationships xmlns="{namespace}">{listed}</Relationships>'
