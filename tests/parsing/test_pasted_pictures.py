import io

import pytest
from PIL import Image

from docmind_assets.parsing.parse import parse, read_page
from docmind_assets.parsing.render import render_page
from resources.ocr.local import local_ocr
from tests.parsing.samples import LETTER, parsed, picture_of, saved, zipped

RECEIPT = saved(picture_of(), "PNG")
LOGO = saved(picture_of(["Norvik Tools"]), "PNG")
BODY = " ".join(["These words were typed."] * 7)


def word_file(text, pictures, centimetres=12):
    side = centimetres * 360_000
    drawing = '<r><drawing><inline><extent cx="{0}" cy="{0}"/><pic><blip embed="r{1}"/></pic></inline></drawing></r>'
    drawings = "".join(drawing.format(side, at) for at in range(len(pictures)))
    links = "".join(f'<Relationship Id="r{at}" Target="media/{at}.png"/>' for at in range(len(pictures)))
    parts = {
        "word/document.xml": f"<document><p><r><t>{text}</t></r>{drawings}</p></document>",
        "word/_rels/document.xml.rels": f"<Relationships>{links}</Relationships>",
    }
    return zipped(parts | {f"word/media/{at}.png": picture for at, picture in enumerate(pictures)})


def writer_file(text, pictures, centimetres=12):
    frame = '<frame width="{0}cm" height="{0}cm"><image href="Pictures/{1}.png"/></frame>'
    frames = "".join(frame.format(centimetres, at) for at in range(len(pictures)))
    parts = {
        "mimetype": "application/vnd.oasis.opendocument.text",
        "content.xml": f"<content><body><p>{text}{frames}</p></body></content>",
    }
    return zipped(parts | {f"Pictures/{at}.png": picture for at, picture in enumerate(pictures)})


pytestmark = pytest.mark.parametrize("office_file", [word_file, writer_file])


def test_a_pasted_receipt_is_a_page_and_a_logo_is_not(office_file):
    typed, pasted = parsed(office_file(BODY, [LOGO, RECEIPT]), local_ocr()).pages
    assert (typed.text.split(), pasted.number, pasted.text.splitlines()) == (BODY.split(), 2, LETTER)


def test_a_receipt_comes_before_its_caption_and_is_drawn_as_pasted(office_file):
    data = office_file("Expense claim", [RECEIPT])
    document = parsed(data, local_ocr())
    assert [page.text.splitlines() for page in document.pages] == [LETTER, ["Expense claim"]]
    assert Image.open(io.BytesIO(render_page(data, document.pages[0], passwords=(), width=480))).size == (480, 200)


def test_a_small_picture_needs_no_ocr(office_file):
    assert len(parsed(office_file(BODY, [RECEIPT], centimetres=3)).pages) == 1


def test_pictures_are_read_apart_and_a_damaged_one_costs_only_itself(office_file):
    data, readings = office_file(BODY, [RECEIPT[:900], RECEIPT]), {}
    for number in parse(data, passwords=(), readings={}, ocr=None).unread_pages:
        readings |= read_page(data, number, passwords=(), ocr=local_ocr())
    document = parse(data, passwords=(), readings=readings, ocr=local_ocr()).document
    assert (len(readings), document.pages[1].text.splitlines()) == (1, LETTER)
    assert "0.png was not read" in document.warnings[0]
