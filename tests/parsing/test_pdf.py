import io

import pypdfium2
import pytest
from reportlab.lib.utils import ImageReader

from docmind_assets.errors import UnreadableFileError
from docmind_assets.parsing.parse import parse
from docmind_assets.parsing.pdf.pictures import is_garbled
from tests.parsing.samples import LETTER, cells, parsed, pdf, picture_of, writing

PROSE = [f"{side} column has words enough in row {n}" for side in ("the left", "our next") for n in range(8)]


def unread_pages(data):
    return parse(data, passwords=(), readings={}, ocr=None).unread_pages


def test_a_label_and_its_value_share_a_row_whatever_order_they_were_drawn_in():
    def draw(canvas):
        writing(["120.00", "20.00"], left=400)(canvas)
        writing(["Total due", "VAT"])(canvas)

    assert cells(parsed(pdf(draw))) == [["Total due", "120.00"], ["VAT", "20.00"]]


def test_words_have_their_boxes_and_lines_their_style():
    (line,) = parsed(pdf(writing(["#Total due"]))).pages[0].lines
    assert (line.size, line.is_bold) == (11, True)
    assert [word.box[0] for word in line.words] == pytest.approx([60, 89.3], abs=0.5)
    assert line.box[1] < 841.9 - 760 < line.box[3]


def test_columns_of_prose_are_read_one_after_the_other():
    def draw(canvas):
        writing(PROSE[8:], left=310)(canvas)
        writing(PROSE[:8])(canvas)

    assert parsed(pdf(draw)).text.splitlines() == PROSE


@pytest.mark.parametrize("shown", [0, 90, 180, 270])
@pytest.mark.parametrize("drawn", [0, 90, 180, 270])
def test_turned_text_is_read_upright(drawn, shown):
    def draw(canvas):
        canvas.translate(300, 400)
        canvas.rotate(drawn)
        writing(LETTER, left=-100, top=50)(canvas)

    document, output = pypdfium2.PdfDocument(pdf(draw)), io.BytesIO()
    document[0].set_rotation(shown)
    document.save(output)
    (page,) = parsed(output.getvalue()).pages
    assert page.text.splitlines() == LETTER
    assert page.rotation == (shown - drawn) % 360


def test_a_note_up_the_margin_does_not_break_into_the_rows():
    def draw(canvas):
        writing(LETTER)(canvas)
        canvas.rotate(90)
        canvas.drawString(700, -30, "Form 12 of 2026")

    assert parsed(pdf(draw)).text.splitlines() == [*LETTER, "Form 12 of 2026"]


def test_a_form_value_stands_beside_its_label():
    def draw(canvas):
        writing(["Name"])(canvas)
        canvas.acroForm.textfield(name="name", value="Ada Quill", x=150, y=755, width=200, height=16)

    assert cells(parsed(pdf(draw))) == [["Name", "Ada Quill"]]


def test_passwords_are_tried_in_turn():
    data = pdf(writing(LETTER), encrypt="sesame")
    with pytest.raises(UnreadableFileError, match="pdf_passwords"):
        parsed(data, passwords=["wrong"])
    assert parsed(data, passwords=["wrong", "sesame"]).text.splitlines() == LETTER


def test_only_pages_with_print_in_a_picture_need_ocr():
    def with_picture(rows, *place):
        return lambda canvas: (canvas.drawImage(ImageReader(picture_of()), *place), writing(rows)(canvas))

    def values_as_pictures(canvas):
        for row in range(10):
            with_picture([], 400, 760 - 30 * row, 80, 12)(canvas)
        writing(PROSE)(canvas)

    data = pdf(
        with_picture(LETTER, 450, 780, 120, 50),  # a logo
        with_picture([], 0, 0, 595, 842),  # a scan
        with_picture(PROSE, 0, 0, 595, 842),  # a scan that was typed on
        with_picture(["Scanned by an app"], 0, 0, 595, 842),
        with_picture(PROSE, 60, 100, 400, 160),  # a pasted receipt
        writing([]),
        values_as_pictures,
    )
    assert unread_pages(data) == [2, 3, 4, 5, 7]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("\ufffd\ufffd\ue012\ue044 " * 10, True),
        ("!\"#$%& '()*+ ,&%$# !!\"# $%&1 ()*+'#", True),
        ("Total ............................ 1,200.00 Name ____________________", False),
        ("Größe: 12,50 € (19 %) – fällig am 01.02.2026", False),
    ],
)
def test_garbled_text_is_told_from_real_text(text, expected):
    assert is_garbled(text) == expected


def test_misusing_the_library_is_not_called_damage(monkeypatch):
    def faulty(*_):
        raise pypdfium2.PdfiumError("a slip")

    monkeypatch.setattr("docmind_assets.parsing.pdf.pages.take_typed_lines", faulty)
    with pytest.raises(pypdfium2.PdfiumError):
        parsed(pdf(writing(LETTER)))
