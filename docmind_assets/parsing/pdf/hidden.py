"""Finds the text that a scanner hides at a picture, so that its own reading can be searched."""

from ctypes import c_uint

import pypdfium2
import pypdfium2.raw as pdfium

from docmind_assets.model.values import Box
from docmind_assets.parsing.pdf.artwork import Artwork, Item, glance, without
from docmind_assets.parsing.pdf.frame import Frame
from docmind_assets.parsing.pdf.pictures import is_logo

_UNPAINTED = (pdfium.FPDF_TEXTRENDERMODE_INVISIBLE, pdfium.FPDF_TEXTRENDERMODE_CLIP)
_SAMPLE_STEP = 20
_FAINTEST = 8  # of 255, in opacity or in grey


def hidden_texts(page: pypdfium2.PdfPage, frame: Frame, artwork: Artwork, pictures: list[Box]) -> list[Item]:
    """The text that is unpainted, transparent or covered at one of `pictures`."""
    has_only_logos = all(is_logo(picture, *frame.size) for picture in pictures)
    if has_only_logos and not any(map(_is_unpainted, artwork.items(pdfium.FPDF_PAGEOBJ_TEXT, _SAMPLE_STEP))):
        return []
    own, hidden, beneath = [], [], []
    for text in artwork.texts:
        if _is_unpainted(text):
            hidden.append(text)
        elif text.pictures_before < len(artwork.pictures) and _lies_in(text.box(frame), pictures):
            beneath.append(text)
        else:
            own.append(text)
    if not any(_lies_in(text.box(frame), pictures) for text in hidden):
        own, hidden = own + hidden, []  # it stands for something else, such as letters drawn as curves
    if beneath:
        # A picture may let the text show through, as a watermark does, so the page is drawn with and without it.
        with without(own):
            drawn, scale = glance(page, frame)
            with without(beneath):
                shows = abs(drawn - glance(page, frame)[0]) > _FAINTEST
        for text in beneath:
            left, top, right, bottom = (max(round(side * scale), 0) for side in text.box(frame))
            if not shows[top : bottom + 1, left : right + 1].any():
                hidden.append(text)
    return hidden


def _lies_in(box: Box, pictures: list[Box]) -> bool:
    return any(box[0] < x1 and x0 < box[2] and box[1] < y1 and y0 < box[3] for x0, y0, x1, y1 in pictures)


def _is_unpainted(text: Item) -> bool:
    mode = pdfium.FPDFTextObj_GetTextRenderMode(text.handle)
    if mode in _UNPAINTED:
        return True
    is_outline = mode == pdfium.FPDF_TEXTRENDERMODE_STROKE
    colour_of = pdfium.FPDFPageObj_GetStrokeColor if is_outline else pdfium.FPDFPageObj_GetFillColor
    channel, opacity = c_uint(), c_uint()
    return bool(colour_of(text.handle, channel, channel, channel, opacity)) and opacity.value <= _FAINTEST
