"""A picture of one page, upright, so that the page's boxes line up with it."""

import io
import math
from collections.abc import Sequence

from PIL import Image

from docmind_assets.model.pages import Page
from docmind_assets.parsing import sniff
from docmind_assets.parsing.office.package import Package
from docmind_assets.parsing.pdf.drawing import draw_pdf_page, draw_typeset_page
from docmind_assets.parsing.pictures import draw_picture_page

_MAX_PIXELS = 20_000_000


def render_page(data: bytes, page: Page, *, passwords: Sequence[str], width: int) -> bytes:
    """A JPEG that is `width` pixels wide, or narrower if the page is extremely long."""
    scale = min(width / page.width, math.sqrt(_MAX_PIXELS / (page.width * page.height)), 60_000 / page.height)
    size = (max(round(page.width * scale), 1), max(round(page.height * scale), 1))
    media_type = sniff.media_type_of(data)
    if media_type == sniff.PDF:
        picture = draw_pdf_page(data, page.number, passwords, max(size))
    elif media_type.startswith("image/"):
        picture = draw_picture_page(data, page.number, 2 * size[0] * size[1])
    elif page.picture_name:
        picture = draw_picture_page(Package(data).read(page.picture_name), 1, 2 * size[0] * size[1])
    else:
        picture = draw_typeset_page(page, scale)
    upright = picture.rotate(page.rotation, Image.Resampling.BILINEAR, expand=True, fillcolor="white")
    output = io.BytesIO()
    upright.resize(size, Image.Resampling.LANCZOS).save(output, "JPEG", quality=82)
    return output.getvalue()
