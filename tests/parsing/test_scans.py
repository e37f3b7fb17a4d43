import io

import pytest
from PIL import Image, ImageOps
from pydantic import TypeAdapter
from reportlab.lib.utils import ImageReader

from docmind_assets.parsing.parse import Reading, parse, read_page
from docmind_assets.parsing.render import render_page
from resources.ocr.local import local_ocr
from tests.parsing.samples import EXAMPLES, LETTER, cells, parsed, pdf, picture_of, saved, writing


def assert_boxes_hold_the_ink(data, page):
    picture = Image.open(io.BytesIO(render_page(data, page, passwords=(), width=600))).convert("L")
    ink = picture.point(lambda value: 255 * (value < 150)).getbbox()
    lefts, tops, rights, bottoms = zip(*(line.box for line in page.lines), strict=True)
    text = [side * 600 / page.width for side in (min(lefts), min(tops), max(rights), max(bottoms))]
    assert picture.width == 600
    assert text == pytest.approx(ink, abs=14)


@pytest.mark.parametrize("degrees", [0, 4, 90, 180, 263])
def test_a_turned_or_skewed_scan_is_read_and_drawn_upright(degrees):
    data = saved(picture_of().rotate(degrees, Image.Resampling.BICUBIC, expand=True, fillcolor=255), "PNG")
    (page,) = parsed(data, local_ocr()).pages
    assert page.text.splitlines() == LETTER
    assert page.source == "ocr"
    assert_boxes_hold_the_ink(data, page)


@pytest.mark.parametrize("data", [pdf(writing(LETTER)), "\n".join(LETTER).encode()], ids=["pdf", "text"])
def test_pages_with_text_are_drawn_where_their_boxes_are(data):
    assert_boxes_hold_the_ink(data, parsed(data).pages[0])


def test_a_photo_is_turned_as_its_exif_says():
    exif = Image.Exif()
    exif[0x0112] = 6
    (page,) = parsed(saved(picture_of().rotate(90, expand=True), "JPEG", exif=exif), local_ocr()).pages
    assert page.text.splitlines() == LETTER
    assert page.width > page.height


def test_black_text_on_nothing_is_read():
    picture = Image.new("RGBA", picture_of().size)
    picture.putalpha(ImageOps.invert(picture_of()))
    assert parsed(saved(picture, "WEBP", lossless=True), local_ocr()).text.splitlines() == LETTER


def test_german_letters_and_the_euro_sign_are_read():
    rows = ["Gebühr für die Straße", "Fällig sind 12,50 €"]
    assert parsed(saved(picture_of(rows), "PNG"), local_ocr()).text.splitlines() == rows


def test_a_blank_picture_is_a_document_with_a_warning():
    document = parsed(saved(Image.new("L", (1, 900), 255), "PNG"), local_ocr())
    assert (document.text, document.warnings) == ("", ["No text was found in the file."])


def test_a_receipts_amounts_stand_beside_their_labels():
    assert ["TOTAL", "€36.90"] in cells(parsed((EXAMPLES / "receipt-scan.jpg").read_bytes(), local_ocr()))


def test_pages_read_apart_and_stored_as_json_complete_the_document():
    data = saved(picture_of(["First sheet"]), "TIFF", save_all=True, append_images=[picture_of(["Second sheet"])])
    waiting = parse(data, passwords=(), readings={}, ocr=None)
    assert (waiting.document, waiting.unread_pages) == (None, [1, 2])
    readings = read_page(data, 2, passwords=(), ocr=local_ocr())
    assert parse(data, passwords=(), readings=readings, ocr=None).unread_pages == [1]
    parse(data, passwords=(), readings=readings, ocr=local_ocr())
    adapter = TypeAdapter(dict[str, Reading])
    outcome = parse(data, passwords=(), readings=adapter.validate_json(adapter.dump_json(readings)), ocr=None)
    assert outcome.document.text == "First sheet\n\nSecond sheet"


def test_a_picture_on_a_page_of_text_is_read_in_its_place():
    def draw(canvas):
        writing(["Above the picture"])(canvas)
        writing(["Below the picture"], top=400)(canvas)
        canvas.drawImage(ImageReader(picture_of()), 60, 500, 360, 150)

    (page,) = parsed(pdf(draw), local_ocr()).pages
    assert page.text.splitlines() == ["Above the picture", *LETTER, "Below the picture"]
    assert page.source == "mixed"


def test_a_smudged_digit_lowers_the_digit_confidence_of_its_line_only():
    picture = Image.blend(*(picture_of([LETTER[0], f"Invoice number 20{digit}1", LETTER[2]]) for digit in "47"), 0.5)
    words, smudged, clean = parsed(saved(picture, "PNG"), local_ocr()).pages[0].lines
    assert smudged.digit_confidence < clean.digit_confidence <= words.digit_confidence == 1


def test_a_scan_with_sixteen_bits_of_grey_is_read():
    picture = picture_of().convert("I").point(lambda value: 9000 + value * 200).convert("I;16")
    assert parsed(saved(picture, "TIFF"), local_ocr()).text.splitlines() == LETTER
