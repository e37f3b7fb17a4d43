"""A parsed document as bytes. Each step unpacks it again, so the format is chosen for speed."""

import msgspec
import zstandard

from docmind_assets.model.pages import Page, ParsedDocument, Section

_DECODER = msgspec.msgpack.Decoder(tuple[list[Page], list[Section], str])
# Words' boxes may come from numpy, whose floats msgspec does not know.
_ENCODER = msgspec.msgpack.Encoder(enc_hook=float)


class DamagedPagesError(Exception):
    """The bytes are cut short or changed."""


def pack_pages(parsed: ParsedDocument) -> bytes:
    details = parsed.model_copy(update={"pages": [], "sections": []}).model_dump_json(exclude_defaults=True)
    encoded = _ENCODER.encode((parsed.pages, parsed.sections, details))
    return zstandard.ZstdCompressor(level=1, write_checksum=True).compress(encoded)


def unpack_pages(packed: bytes) -> ParsedDocument:
    try:
        pages, sections, details = _DECODER.decode(zstandard.decompress(packed))
    except (zstandard.ZstdError, msgspec.DecodeError, MemoryError) as error:  # a damaged header may state any size
        raise DamagedPagesError from error
    parsed = ParsedDocument.model_validate_json(details)
    parsed.pages, parsed.sections = pages, sections
    return parsed
