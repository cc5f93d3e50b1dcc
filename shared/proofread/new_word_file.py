"""Writes a text as a new .docx, laid out as Chinese legal papers are: a centred title, and indented prose."""

import html
import re
import zipfile
from io import BytesIO
from itertools import takewhile

_SCHEMAS = "http://schemas.openxmlformats.org"
_WRAPPING = {
    "[Content_Types].xml": f'<Types xmlns="{_SCHEMAS}/package/2006/content-types">'
    '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
    '<Override PartName="/word/document.xml" '
    'ContentType="application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml"/></Types>',
    "_rels/.rels": f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships"><Relationship Id="rId1" '
    f'Type="{_SCHEMAS}/officeDocument/2006/relationships/officeDocument" Target="word/document.xml"/>'
    "</Relationships>",
}
_A4 = (
    '<w:sectPr><w:pgSz w:w="11906" w:h="16838"/><w:pgMar w:top="1440" w:right="1588" w:bottom="1440" '
    'w:left="1588" w:header="720" w:footer="720" w:gutter="0"/></w:sectPr>'
)
_FONTS = '<w:rFonts w:ascii="Times New Roman" w:hAnsi="Times New Roman" w:eastAsia="宋体" w:hint="eastAsia"/>'
_TITLE = re.compile(r"[^，。：；,:;\t\d]{2,30}")
_TITLE_LINES = 3
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def of_text(text: str) -> bytes:
    lines = _NOT_IN_XML.sub("", text).splitlines()
    titles = len(list(takewhile(_TITLE.fullmatch, lines[:-1][:_TITLE_LINES])))
    body = "".join(_paragraph(line, is_title=number < titles) for number, line in enumerate(lines)) + _A4
    document = (
        f'<w:document xmlns:w="{_SCHEMAS}/wordprocessingml/2006/main"><w:body>{body}</w:body></w:document>'
    )
    packed = BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, markup in (_WRAPPING | {"word/document.xml": document}).items():
            archive.writestr(name, '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>' + markup)
    return packed.getvalue()


def _paragraph(line: str, *, is_title: bool) -> str:
    indent = "" if "\t" in line or line[:1].isspace() else '<w:ind w:firstLineChars="200" w:firstLine="560"/>'
    layout = '<w:jc w:val="center"/>' if is_title else indent
    look = '<w:b/><w:sz w:val="36"/>' if is_title else '<w:sz w:val="28"/>'
    cells = (f'<w:t xml:space="preserve">{html.escape(cell, quote=False)}</w:t>' for cell in line.split("\t"))
    return (
        f"<w:p><w:pPr>{layout}</w:pPr><w:r><w:rPr>{_FONTS}{look}</w:rPr>{'<w:tab/>'.join(cells)}</w:r></w:p>"
    )
