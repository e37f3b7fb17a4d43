import random
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from docmind_assets.text.names import blocking_keys, compare_names, is_own_name, name_key


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("MÜLLER & SÖHNE GMBH", "Mueller und Soehne"),
        ("Müller Bau GmbH & Co. KG", "Muller-Bau"),
        ("Straßenbau Öztürk e. K.", "STRASSENBAU OEZTUERK"),
        ("The Norvik Company, L.L.C.", "norvik"),
        ("Café Lumière S.à r.l.", "SARL Cafe Lumiere"),
        ("O'Dowd & Hale Ltd.", "O’Dowd and Hale Limited"),
        ("K.L.M. Freight B.V.", "KLM Freight"),
        ("Seri Maju Sdn. Bhd. (123456-X)", "SERI MAJU S/B"),
    ],
)
def test_spellings_share_a_key(a, b):
    assert name_key(a) == name_key(b) != ""


@pytest.mark.parametrize("name", ["The Company", "AG", "東京電力", "Газпром"])
def test_every_name_has_a_key(name):
    assert name_key(name)


@pytest.mark.parametrize(
    ("a", "b", "likeness"),
    [
        ("Holzbau Reinert", "Reinert Holzbau GmbH", "same"),
        ("Nord Licht Media", "Nordlicht Media", "same"),
        ("N0RVIK TOOLS", "Norvik Tools", "same"),
        ("Kornfeld Optik", "Komfeld Optik", "same"),
        ("Brightwater Hosting", "Brigthwater Hosting", "same"),
        ("Norvik", "Norvik Online GmbH", "close"),
        ("Norvik Tools", "Norvik Tools Leeds", "close"),
        ("Hofmann Optik", "Hoffmann Optik", "close"),
        ("Rosenberger Bau", "Rosenburger Bau", "close"),
        ("ING", "Booking", "different"),
        ("ING", "LNG", "different"),
        ("Halder Druck", "Holder Druck", "different"),
        ("Bauer Versand", "Baur Versand", "different"),
        ("Orla", "Morlat", "different"),
        ("Stadtwerke Bonn", "Stadtwerke Köln", "different"),
        ("Stadtwerke", "Stadtwerke Energie", "different"),
        ("Müller Bau", "Müller Druck", "different"),
        ("Harbour Fund II", "Harbour Fund III", "different"),
        ("Studio 2041", "Studio 2047", "different"),
        ("", "", "different"),
    ],
)
def test_likeness(a, b, likeness):
    assert compare_names(name_key(a), name_key(b)) == compare_names(name_key(b), name_key(a)) == likeness


WORDS = st.sampled_from(["kornfeld", "brightwater", "online", "ing", "stadtwerke", "bau", "ii", "wilms", "12", "r"])


@settings(max_examples=600)
@given(st.lists(WORDS, min_size=1, max_size=4), st.integers(0, 40), st.integers(0, 2), st.text("rnm0o1l v", max_size=2))
def test_names_that_match_share_a_block(words, at, cut, inserted):
    name = " ".join(words)
    for other in (name[:at] + inserted + name[at + cut :], " ".join(words[::-1]), " ".join(words[:-1])):
        a, b = name_key(name), name_key(other)
        assert compare_names(a, b) == compare_names(b, a)
        assert compare_names(a, b) == "different" or blocking_keys(a) & blocking_keys(b)


def test_common_words_make_no_large_block():
    chance = random.Random(1)
    towns = {"".join(chance.choices("abdefghklmnoprstuz", k=8)) for _ in range(1500)}
    names = [pattern.format(town) for town in towns for pattern in ("Stadtwerke {}", "{} Consulting Group")]
    blocks = Counter(block for name in names for block in blocking_keys(name_key(name)))
    assert max(blocks.values()) < 12


@pytest.mark.parametrize("name", ["Frau Dr. Ida Brandt", "BRANDT, IDA", "Ida Brandt Fotografie", "I. Brandt"])
def test_own_name(name):
    assert is_own_name(name, ["Norvik Ltd", "Ida Brandt"])


@pytest.mark.parametrize("name", ["Brandt GmbH", "Ingo Brandt", "Ida Berg", "Norvik Bank", ""])
def test_not_own_name(name):
    assert not is_own_name(name, ["Norvik Ltd", "Ida Brandt"])
