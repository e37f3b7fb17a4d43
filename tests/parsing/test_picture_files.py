"""Pictures as cameras, phones and scanners write them."""

import struct

import numpy as np
import pytest
from PIL import Image, ImageOps
from PIL.TiffImagePlugin import IFDRational

from docmind_assets.parsing import bitmaps
from docmind_assets.parsing.bitmaps import draw_frame, page_frames
from docmind_assets.parsing.office import package
from docmind_assets.pipeline.tasks import run_each
from resources.ocr.local import local_ocr
from tests.parsing.samples import LETTER, docx, parsed, picture_of, saved

PAGE = picture_of()
GREY = np.asarray(PAGE)
ORIENTATION, X_RESOLUTION, Y_RESOLUTION, UNIT, SUBFILE = 274, 282, 283, 296, 254


def exif(tags):
    found = Image.Exif()
    found.update(tags)
    return found


def resolution(across, down, unit=2):
    return exif({X_RESOLUTION: across, Y_RESOLUTION: down, UNIT: unit})


def raw_tiff(samples, order, sample_format=1, photometric=1, is_big=False):
    """For what Pillow does not write."""
    data = samples.astype(samples.dtype.newbyteorder(order)).tobytes()
    height, width, channels = np.atleast_3d(samples).shape
    header = b"II" if order == "<" else b"MM"
    if is_big:
        header += struct.pack(f"{order}HHHQ", 43, 8, 0, 16 + len(data))
    else:
        header += struct.pack(f"{order}HI", 42, 8 + len(data))
    tags = {256: width, 257: height, 258: 8 * samples.itemsize, 259: 1, 262: photometric, 273: len(header)}
    tags |= {277: channels, 278: height, 279: len(data), 339: sample_format}
    count, entry = ("Q", "HHQI4x") if is_big else ("H", "HHII")
    entries = b"".join(struct.pack(order + entry, tag, 4, 1, value) for tag, value in tags.items())
    return header + data + struct.pack(order + count, len(tags)) + entries + bytes(8)


def fax(down, compression):
    squeezed = PAGE.resize((PAGE.width, round(PAGE.height * down / 204))).point(lambda value: 255 * (value > 160), "1")
    return saved(squeezed, "TIFF", compression=compression, dpi=(204, down))


def ink_on_nothing():
    return Image.merge("LA", [Image.new("L", PAGE.size), ImageOps.invert(PAGE)])


FILES = {
    "resolution in exif": saved(PAGE, "JPEG", exif=resolution(IFDRational(72), IFDRational(72))),
    "zero resolution": saved(PAGE, "JPEG", exif=resolution(IFDRational(0), IFDRational(0))),
    "resolution of 0/0": saved(PAGE, "TIFF", exif=resolution(IFDRational(0, 0), IFDRational(0, 0))),
    "absurd resolution": saved(PAGE, "TIFF", exif=resolution(IFDRational(4_000_000_000), IFDRational(1))),
    "centimetres": saved(PAGE, "TIFF", exif=resolution(IFDRational(118), IFDRational(118), unit=3)),
    "tiff at 300 dpi": saved(PAGE, "TIFF", dpi=(300, 300)),
    "broken exif": saved(PAGE, "JPEG", exif=b"Exif\0\0MM\0*\0\0\0\x08\xff\xff\x01\x12"),
    "exif that is none": saved(PAGE, "PNG", exif=b"Exif\0\0no tiff here"),
    "with a depth map": saved(PAGE, "MPO", save_all=True, append_images=[PAGE.reduce(4)]),
    "motion photo": saved(PAGE, "JPEG") + b"\0\0\0\x18ftypmp42" + bytes(range(256)) * 9,
    "progressive": saved(PAGE.convert("RGB"), "JPEG", progressive=True),
    "cmyk": saved(PAGE.convert("CMYK"), "JPEG"),
    "heic": saved(PAGE.convert("RGB"), "HEIF"),
    "fax": fax(98, "group3"),
    "superfine fax": fax(391, "group4"),
    "palette": saved(PAGE.convert("P"), "TIFF", compression="tiff_lzw"),
    "jpeg in tiff": saved(PAGE.convert("RGB"), "TIFF", compression="jpeg"),
    "lab": saved(Image.merge("LAB", [PAGE] * 3), "TIFF"),
    "16 bits": raw_tiff(GREY.astype(np.uint16) * 257, "<"),
    "16 bits, big-endian": raw_tiff(GREY.astype(np.uint16) * 257, ">"),
    "12 of 16 bits": raw_tiff(GREY.astype(np.uint16) * 16, "<"),
    "16 bits of black": raw_tiff(~GREY * np.uint16(257), "<", photometric=0),
    "32 bits": raw_tiff(GREY.astype(np.uint32) << 24, "<"),
    "float": raw_tiff(GREY / np.float32(255), ">", sample_format=3),
    "float colour": raw_tiff(np.dstack([GREY / np.float32(255)] * 3), "<", sample_format=3, photometric=2),
    "bigtiff": raw_tiff(GREY, "<", is_big=True),
    "bigtiff, big-endian": raw_tiff(GREY, ">", is_big=True),
    "with a thumbnail": saved(PAGE, "TIFF", save_all=True, append_images=[PAGE.reduce(4)]),
    "16-bit png": saved(Image.fromarray(GREY.astype(np.uint16) * 257), "PNG"),
    "png with alpha": saved(ink_on_nothing(), "PNG"),
}


def assert_shows_the_page(data):
    (frame,) = page_frames(data)
    drawn = draw_frame(data, frame, "L", 4_000_000)
    assert drawn.width / drawn.height == pytest.approx(PAGE.width / PAGE.height, rel=0.03)
    assert np.corrcoef(np.asarray(drawn.resize(PAGE.size)).ravel(), GREY.ravel())[0, 1] > 0.8


@pytest.mark.parametrize("kind", FILES)
def test_each_kind_of_file_shows_its_page(kind):
    assert_shows_the_page(FILES[kind])


@pytest.mark.parametrize("file_format", ["JPEG", "TIFF", "PNG", "WEBP"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_each_orientation_is_undone(orientation, file_format):
    mirrored, upside_down = GREY[:, ::-1], GREY[::-1]
    stored = [GREY, mirrored, mirrored[::-1], upside_down, GREY.T, mirrored.T, mirrored[::-1].T, upside_down.T]
    picture = Image.fromarray(stored[orientation - 1])
    assert_shows_the_page(saved(picture, file_format, exif=exif({ORIENTATION: orientation})))


def test_a_frame_that_is_marked_as_a_preview_is_no_page():
    preview = PAGE.copy()
    preview.encoderinfo = {"tiffinfo": {SUBFILE: 1}}
    assert page_frames(saved(PAGE, "TIFF", save_all=True, append_images=[preview, PAGE.copy()])) == [0, 2]


def test_a_photo_of_200_megapixels_is_read():
    photo = Image.new("L", (16_320, 12_240), 255)
    photo.paste(PAGE.resize((PAGE.width * 8, PAGE.height * 8)), (4000, 4000))
    assert parsed(saved(photo, "JPEG"), local_ocr()).text.splitlines() == LETTER


@pytest.mark.parametrize("error", [TypeError, ValueError, OSError])
@pytest.mark.parametrize(
    ("module", "function", "data"),
    [(bitmaps, "_fax_stretch", FILES["cmyk"]), (bitmaps, "_flatten", FILES["cmyk"]), (package, "parse_xml", docx(""))],
    ids=["before decoding", "after decoding", "office"],
)
def test_a_bug_of_ours_is_not_called_damage(monkeypatch, module, function, data, error):
    def faulty(*_):
        raise error("a slip")

    monkeypatch.setattr(module, function, faulty)
    (failure,) = run_each(lambda given: parsed(given, local_ocr()), [data])
    assert "fault in DocMind, not in the file" in failure.message
    assert "is kept" in failure.message


def test_a_fault_of_the_disk_is_not_put_on_one_file(tmp_path):
    with pytest.raises(FileNotFoundError):
        run_each(lambda path: path.read_bytes(), [tmp_path / "gone"])
