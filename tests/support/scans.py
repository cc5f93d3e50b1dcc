"""A small made-up scan, and the files that hold one."""

from io import BytesIO
from pathlib import Path

from PIL import Image, ImageDraw, ImageFilter, ImageFont

from tests.support import documents

TEXT = "被告未按照约定交付设备，应当承担违约则任。原告的请求有法律依据，本院予以支持，被告应当返还货款。\n原告常依琳，联系人见附件。"


def chinese():
    """`TEXT`, wrapped into four lines."""
    return Image.open(Path(__file__).with_name("scan.png")).convert("RGB")


def smudged():
    """The same, with a blot on 琳."""
    page = chinese()
    blot = 196, 184, 222, 216
    page.paste(page.crop(blot).filter(ImageFilter.GaussianBlur(2.2)), blot)
    return page


def english(*lines):
    page = Image.new("RGB", (560, 60 + 44 * len(lines)), "white")
    for number, line in enumerate(lines):
        ImageDraw.Draw(page).text((30, 30 + 44 * number), line, "black", ImageFont.load_default(24))
    return page


def saved(picture, kind, **options):
    file = BytesIO()
    picture.save(file, kind, **options)
    return file.getvalue()


def on_a_page(picture):
    """What draws it across a page of `documents.pdf`, as a scanner would."""
    sheet = Image.new("L", (2 * picture.width, round(2.83 * picture.width)), 255)
    sheet.paste(picture, (picture.width // 2, picture.width // 2))
    image = (
        f"/W {sheet.width} /H {sheet.height} /CS /G /BPC 8 /F [/AHx /DCT] ID {saved(sheet, 'JPEG').hex()}>"
    )
    return f"q 595 0 0 842 0 0 cm BI {image} EI Q\n"


def docx(*pictures, caption=""):
    """Stored under names in the opposite order."""
    names = [f"media/image{9 - number}.png" for number in range(len(pictures))]
    relations = f"{documents.SCHEMAS}/officeDocument/2006/relationships"
    shown = (
        f'<w:p><w:r><w:pict><v:shape><v:imagedata xmlns:r="{relations}" r:id="p{number}"/></v:shape></w:pict></w:r></w:p>'
        for number in range(len(pictures))
    )
    listed = "".join(
        f'<Relationship Id="p{number}" Type="{relations}/image" Target="{name}"/>'
        for number, name in enumerate(names)
    )
    parts = {f"word/{name}": saved(each, "PNG") for name, each in zip(names, pictures, strict=True)}
    namespace = f"{documents.SCHEMAS}/package/2006/relationships"
    parts["word/_rels/document.xml.rels"] = f'<Relationships xmlns="{namespace}">{listed}</Relationships>'
    return documents.docx(documents.paragraph(caption), *shown, parts=parts)


def pdf(*pictures):
    return documents.pdf(*map(on_a_page, pictures))
