import pytest
from hypothesis import given
from hypothesis import strategies as st

from docmind_assets.archive.packing import DamagedPagesError, pack_pages, unpack_pages
from docmind_assets.parsing.parse import parse

MAIL = "From: Ida <ida@example.org>\nSubject: Rechnung\nContent-Type: text/plain; charset=utf-8\n\nSumme  12,50 €"
PARSED = parse(MAIL.encode(), passwords=[], readings={}, ocr=None).document
PACKED = pack_pages(PARSED)


def test_a_document_comes_back_whole():
    assert PARSED.mail.sender_name == "Ida"
    assert unpack_pages(PACKED) == PARSED


@given(st.integers(0, len(PACKED) - 1))
def test_bytes_cut_short_are_noticed(length):
    with pytest.raises(DamagedPagesError):
        unpack_pages(PACKED[:length])


@given(st.integers(0, len(PACKED) - 1), st.integers(1, 255))
def test_a_changed_byte_never_gives_other_text(place, flipped_bits):
    damaged = bytearray(PACKED)
    damaged[place] ^= flipped_bits
    try:
        unpacked = unpack_pages(bytes(damaged))
    except DamagedPagesError:
        return
    assert unpacked == PARSED
