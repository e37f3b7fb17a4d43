"""A document of the archive as a source to judge claims against."""

from docmind_assets.answering.judge.passages import Passage
from docmind_assets.archive.archive import Archive
from docmind_assets.archive.records import get_record


def document_passages(archive: Archive, document_id: str) -> list[Passage]:
    """Its sections, which join the lines of a paragraph; each under its heading, which may name the subject."""
    name, parsed = get_record(archive, document_id).file_name, archive.parsed(document_id)
    pages = {page.number: " ".join(page.text.split()) for page in parsed.pages}
    passages = []
    for section in parsed.sections:
        is_heading_printed = f"{section.title} {' '.join(section.text.split()[:3])}" in pages[section.page]
        heading = f"{section.title}\n" if is_heading_printed else ""
        passages.append(Passage(heading + section.text, name, section.page))
    return passages
