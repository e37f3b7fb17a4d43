"""The one place that parses XML. Entities are never expanded, and nothing is fetched."""

from lxml import etree

from docmind_assets.errors import UnreadableFileError
from docmind_assets.parsing.limits import check_unpacked_size


def parse_xml(data: bytes, encoding: str | None = None) -> etree._Element:
    """Tags and attributes lose their namespaces, which differ between versions of one format."""
    check_unpacked_size(len(data))
    parser = etree.XMLParser(
        encoding=encoding,
        resolve_entities=False,
        no_network=True,
        load_dtd=False,
        remove_comments=True,
        remove_pis=True,
    )
    try:
        root = etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        raise UnreadableFileError(
            f"The XML is damaged or was cut short at line {error.lineno}. Export or download it again."
        ) from error
    if root.getroottree().docinfo.doctype:
        raise UnreadableFileError("The XML declares a DOCTYPE, which no invoice or text needs. Save it without one.")
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
        for name in [name for name in element.keys() if name[0] == "{"]:  # noqa: SIM118 (an element iterates over children)
            element.set(name.rpartition("}")[2], element.attrib.pop(name))
    return root
