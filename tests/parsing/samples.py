"""Small files of each format, made as the tests need them."""

import io
import zipfile
from pathlib import Path

import pypdfium2
from reportlab.pdfgen.canvas import Canvas

from docmind_assets.parsing.parse import parse

EXAMPLES = Path(__file__).parents[2] / "examples" / "paperwork"
LETTER = ["Dear Ms Quill, thank you for the order", "Invoice number 2041 is enclosed", "The total comes to 120.00 EUR"]


def parsed(data, ocr=None, passwords=()):
    return parse(data, passwords=passwords, readings={}, ocr=ocr).document


def cells(document):
    return [[line.text for line in row] for page in document.pages for row in page.rows]


def pdf(*pages, **options):
    """Each page is a function that draws on a canvas."""
    output = io.BytesIO()
    canvas = Canvas(output, **options)
    for draw in pages:
        draw(canvas)
        canvas.showPage()
    canvas.save()
    return output.getvalue()


def writing(rows, left=60, top=760, step=16):
    def draw(canvas):
        for number, row in enumerate(rows):
            canvas.setFont("Helvetica-Bold" if row.startswith("#") else "Helvetica", 11)
            canvas.drawString(left, top - step * number, row.lstrip("#"))

    return draw


def picture_of(rows=LETTER):
    data = pdf(writing(rows, left=15, top=75, step=20), pagesize=(240, 100))
    return pypdfium2.PdfDocument(data)[0].render(scale=2).to_pil().convert("L")


def saved(picture, file_format, **options):
    output = io.BytesIO()
    picture.save(output, file_format, **options)
    return output.getvalue()


def zipped(parts):
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as package:
        for name, content in parts.items():
            package.writestr(name, content, zipfile.ZIP_STORED if name == "mimetype" else None)
    return output.getvalue()


def docx(body, **parts):
    root = '<w:root xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">{}</w:root>'
    return zipped({f"word/{name}.xml": root.format(xml) for name, xml in {"document": body, **parts}.items()})


def odt(body, styles=""):
    content = f'<c xmlns="urn:office"><automatic-styles>{styles}</automatic-styles><body>{body}</body></c>'
    return zipped({"mimetype": "application/vnd.oasis.opendocument.text", "content.xml": content})
