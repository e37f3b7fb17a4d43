"""Degrades a PDF as a scanner or a phone would: skewed, blurred, grainy and compressed."""

from io import BytesIO
from random import Random

import numpy as np
import pypdfium2
from PIL import Image, ImageFilter
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

_POINTS_PER_INCH = 72


def render_scan(pdf: bytes, rng: Random) -> tuple[str, bytes]:
    """The suffix and bytes of a JPEG, or of a PDF of pictures with no text layer."""
    scale = rng.choice([150, 200, 200, 300]) / _POINTS_PER_INCH
    with pypdfium2.PdfDocument(pdf) as document:
        pages = [(page.get_size(), _degrade(page.render(scale, grayscale=True).to_pil(), rng)) for page in document]
    if len(pages) == 1 and rng.random() < 0.5:
        return "jpg", pages[0][1]
    output = BytesIO()
    canvas = Canvas(output, invariant=True)
    for size, jpeg in pages:
        canvas.setPageSize(size)
        canvas.drawImage(ImageReader(BytesIO(jpeg)), 0, 0, *size)
        canvas.showPage()
    canvas.save()
    return "pdf", output.getvalue()


def _degrade(page: Image.Image, rng: Random) -> bytes:
    page = page.convert("L").rotate(rng.gauss(0, 0.9), Image.Resampling.BILINEAR, fillcolor=255)
    lightness = np.asarray(page.filter(ImageFilter.GaussianBlur(rng.uniform(0.3, 0.9))), dtype=np.float32) / 255
    ink, paper = rng.uniform(0, 70), np.linspace(rng.uniform(215, 255), rng.uniform(215, 255), page.width)
    grain = np.random.default_rng(rng.getrandbits(32)).standard_normal(lightness.shape, dtype=np.float32)
    pixels = ink + lightness * (paper - ink) + grain * rng.uniform(1, 7)
    output = BytesIO()
    Image.fromarray(pixels.clip(0, 255).astype(np.uint8)).save(output, "JPEG", quality=rng.randint(40, 80))
    return output.getvalue()
