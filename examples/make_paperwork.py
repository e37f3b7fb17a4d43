"""Writes the invented documents of `examples/paperwork/`. Run: python examples/make_paperwork.py"""

import io
from email.message import EmailMessage
from pathlib import Path

import pypdfium2
from PIL import Image, ImageFilter
from reportlab import rl_config
from reportlab.lib.pagesizes import A4
from reportlab.lib.styles import getSampleStyleSheet
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Paragraph, SimpleDocTemplate

SOURCES = Path(__file__).parent / "sources"
FOLDER = Path(__file__).parent / "paperwork"
TILL_ROLL = (230, 290)


def main() -> None:
    rl_config.invariant = True  # the same bytes each time
    files = {
        "invoice-hosting.pdf": table_pdf(source("invoice.txt"), A4, 60),
        "bank-statement.pdf": table_pdf(source("statement.txt"), A4, 60),
        "receipt-scan.jpg": scan(table_pdf(source("receipt.txt"), TILL_ROLL, 16)),
        "services-agreement.pdf": contract_pdf(source("agreement.txt")),
        "payslip.txt": source("payslip.txt").encode(),
        "e-invoice.xml": source("e-invoice.xml").encode(),
        "stromrechnung.eml": mail(source("stromrechnung.txt")),
    }
    FOLDER.mkdir(exist_ok=True)
    for name, data in files.items():
        (FOLDER / name).write_bytes(data)


def source(name: str) -> str:
    return (SOURCES / name).read_text(encoding="utf-8")


def table_pdf(text: str, size: tuple[float, float], margin: float) -> bytes:
    """A row that opens with "#" is large and bold. Cells after a "|" are set from the right margin inwards."""
    output = io.BytesIO()
    canvas = Canvas(output, pagesize=size)
    for number, row in enumerate(text.splitlines(), 1):
        y = size[1] - margin - 15 * number
        canvas.setFont(*(("Helvetica-Bold", 13) if row.startswith("#") else ("Helvetica", 10)))
        first, *others = row.lstrip("# ").split("|")
        canvas.drawString(margin, y, first)
        for place, cell in enumerate(reversed(others)):
            canvas.drawRightString(size[0] - margin - 85 * place, y, cell)
    canvas.save()
    return output.getvalue()


def contract_pdf(text: str) -> bytes:
    styles, output = getSampleStyleSheet(), io.BytesIO()
    paragraphs = [
        Paragraph(row.lstrip("# "), styles["Heading3" if row.startswith("#") else "BodyText"])
        for row in text.splitlines()
        if row
    ]
    SimpleDocTemplate(output, pagesize=A4).build(paragraphs)
    return output.getvalue()


def scan(pdf: bytes) -> bytes:
    """Grey, soft and a little crooked."""
    page = pypdfium2.PdfDocument(pdf)[0].render(scale=2.8).to_pil().convert("L")
    paper = page.point(lambda value: 40 + value * 0.78).filter(ImageFilter.GaussianBlur(0.7))
    output = io.BytesIO()
    paper.rotate(1.5, Image.Resampling.BICUBIC, expand=True, fillcolor=215).save(output, "JPEG", quality=70)
    return output.getvalue()


def mail(body: str) -> bytes:
    message = EmailMessage()
    message["From"] = "Stadtwerke Lindenau GmbH <rechnung@stadtwerke-lindenau.example>"
    message["To"] = "Ada Quill <ada@quill.example>"
    message["Date"] = "Thu, 09 Apr 2026 08:12:00 +0200"
    message["Subject"] = "Ihre Stromrechnung"
    message.set_content(body)
    return message.as_bytes()


if __name__ == "__main__":
    main()
