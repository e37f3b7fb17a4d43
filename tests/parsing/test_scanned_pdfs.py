"""PDF pages that are pictures, with the text that scanners hide in them and people put on them."""

import io

import pypdfium2
import pytest
from PIL import Image, ImageOps
from pydantic import TypeAdapter
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfbase.pdfmetrics import registerFont

from docmind_assets.parsing.parse import Reading, parse
from resources.ocr.local import local_ocr
from tests.parsing.samples import LETTER, parsed, pdf, picture_of, writing

SIZE = (240, 100)
MISREAD = ["Deer Ms Quiii, thonk yon for tbe ordor", "lnvoice nurnber 2O47 is enclosod", "Tho totol comes to 720.00"]
BODY = [f"Line {number} of the typed letter has 1l0O and more words" for number in range(12)]
STAMP = ["Approved for payment by Ben Stone of cost centre 4400 and checked against the order by Mia Hart"] * 2
registerFont(UnicodeCIDFont("STSong-Light"))


def scan(canvas):
    canvas.drawImage(ImageReader(picture_of()), 0, 0, *SIZE)


def strips(canvas):
    for row in range(20):
        canvas.drawImage(ImageReader(picture_of().crop((0, 10 * row, 480, 10 * row + 10))), 0, 95 - 5 * row, 240, 5)


def ink_of(picture):
    layer = Image.new("RGBA", picture.size)
    layer.putalpha(ImageOps.invert(picture))
    return ImageReader(layer)


def layers(canvas):
    canvas.drawImage(ImageReader(Image.new("L", (120, 50), 240)), 0, 0, *SIZE)
    canvas.drawImage(ink_of(picture_of()), 0, 0, *SIZE, mask="auto")


def hidden(rows=MISREAD, mode=3, opacity=1, font="Helvetica"):
    def draw(canvas):
        canvas.saveState()
        canvas.setFillAlpha(opacity)
        text = canvas.beginText(15, 75)
        text.setFont(font, 11, leading=20)
        text.setTextRenderMode(mode)
        text.textLines(rows)
        canvas.drawText(text)
        canvas.restoreState()

    return draw


def all_of(*parts):
    return lambda canvas: [part(canvas) for part in parts]


def in_a_form(canvas):
    canvas.beginForm("sheet")
    all_of(scan, hidden())(canvas)
    canvas.endForm()
    canvas.doForm("sheet")


def page_of(*parts, size=SIZE):
    return parsed(pdf(all_of(*parts), pagesize=size), local_ocr()).pages[0]


SCANS = {
    "invisible": [scan, hidden()],
    "transparent": [scan, hidden(mode=0, opacity=0)],
    "under the picture": [hidden(mode=0), scan],
    "strips": [hidden(mode=0), strips],
    "layers": [layers, hidden()],
    "form": [in_a_form],
    "inline": [lambda canvas: canvas.drawInlineImage(picture_of(), 0, 0, *SIZE), hidden(MISREAD * 2)],
    "many words": [scan, hidden([" ".join(["i"] * 300)] * 3)],
}


@pytest.mark.parametrize("kind", SCANS)
def test_hidden_text_gives_way_to_our_own_reading(kind):
    page = page_of(*SCANS[kind])
    assert (page.text.splitlines(), page.source, page.legibility) == (LETTER, "ocr", "legible")


def test_a_scan_that_is_smaller_than_its_page_is_read():
    assert page_of(scan, hidden(), size=(595, 842)).text.splitlines() == LETTER


@pytest.mark.parametrize("shown", [0, 90, 180, 270])
def test_a_stamp_keeps_its_place_on_a_turned_scan(shown):
    data = pdf(all_of(scan, hidden(), writing(["ACME-000123"], left=15, top=10)), pagesize=SIZE)
    document, output = pypdfium2.PdfDocument(data), io.BytesIO()
    document[0].set_rotation(shown)
    document.save(output)
    assert parsed(output.getvalue(), local_ocr()).text.splitlines() == [*LETTER, "ACME-000123"]


@pytest.mark.parametrize("typed", [STAMP, BODY], ids=["stamp", "filled in"])
def test_typed_text_on_a_scan_is_kept_exactly_and_once(typed):
    sheet = Image.new("L", (1190, 1684), 255)
    sheet.paste(picture_of(), (100, 800))
    page = page_of(lambda canvas: canvas.drawImage(ImageReader(sheet), 0, 0, 595, 842), writing(typed), size=(595, 842))
    assert (page.text.splitlines(), page.source) == ([*typed, *LETTER], "mixed")


def test_a_field_on_a_scan_is_read_once():
    def field(canvas):
        canvas.acroForm.textfield(name="name", value="Ada Quill", x=15, y=5, width=200, height=16, borderWidth=0)

    assert page_of(scan, field).text.splitlines() == [*LETTER, "Ada Quill"]


def test_text_that_is_both_typed_and_in_the_picture_is_read_once():
    assert page_of(scan, hidden(LETTER, mode=0)).text.splitlines() == LETTER


@pytest.mark.parametrize("is_on_top", [False, True])
def test_stationery_needs_no_ocr(is_on_top):
    sheet = Image.new("L", (1190, 1684), 255)
    sheet.paste(picture_of(), (600, 20))
    parts = [lambda canvas: canvas.drawImage(ink_of(sheet), 0, 0, 595, 842, mask="auto"), writing(BODY, top=600)]
    (page,) = parsed(pdf(all_of(*(parts[::-1] if is_on_top else parts)))).pages
    assert (page.text.splitlines(), page.source) == (BODY, "text")


def test_hidden_text_stands_in_where_ocr_finds_nothing():
    page = page_of(lambda canvas: canvas.drawImage(ImageReader(picture_of([])), 0, 0, *SIZE), hidden(LETTER))
    assert (page.text.splitlines(), page.legibility) == (LETTER, "hidden_text")
    assert all(line.confidence < 1 for line in page.lines)


def test_hidden_text_is_used_for_another_script_only_on_a_page_in_that_script():
    chinese = ["尊敬的客户感谢您选择本公司的服务", "请于月底之前支付本月电费和水费", "如有疑问请联系客户服务中心"]

    def unread_print(canvas):
        canvas.drawImage(ImageReader(picture_of().transpose(Image.Transpose.FLIP_LEFT_RIGHT)), 0, 0, *SIZE)

    assert page_of(unread_print, hidden(chinese, font="STSong-Light")).text.splitlines() == chinese
    assert page_of(scan, hidden(chinese, font="STSong-Light")).text.splitlines() == LETTER


def test_readings_of_an_earlier_engine_are_loaded_but_not_used():
    stored = '{"ppocr6-latin-2/1/page": {"width": 9, "height": 9, "rotation": 0, "lines": []}}'
    readings = TypeAdapter(dict[str, Reading]).validate_json(stored)
    data = pdf(all_of(scan, hidden()), pagesize=SIZE)
    assert parse(data, passwords=(), readings=readings, ocr=None).unread_pages == [1]


def test_without_an_engine_hidden_text_makes_no_document():
    """Or an OCR provider's reading would be dropped for it, as it is for exact typed text."""
    assert parsed(pdf(all_of(scan, hidden(LETTER * 2)), pagesize=SIZE)) is None
