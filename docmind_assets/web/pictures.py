"""Draws pages in a process of its own: PDFium may crash, and a page should not wait behind an upload's OCR."""

from docmind_assets.archive.archive import Archive
from docmind_assets.errors import DocMindError, NotFoundError
from docmind_assets.parsing.render import render_page
from docmind_assets.pipeline.parse_settings import passwords_of
from resources.workers import LocalWorkers, WorkerLostError

THUMBNAIL_FILE = "thumbnail.jpg"
THUMBNAIL_WIDTH = 120
PAGE_WIDTH = 1400
DRAWING_SECONDS = 60


class Pictures:
    def __init__(self, archive: Archive) -> None:
        self._archive = archive
        self._drawer = LocalWorkers(1, DRAWING_SECONDS, warm_up=int)

    def close(self) -> None:
        self._drawer.shutdown(cancel_futures=True)

    def thumbnail(self, document_id: str) -> bytes:
        folder = self._archive.store.folder(document_id)
        if (picture := folder.get(THUMBNAIL_FILE)) is None:
            folder.put(THUMBNAIL_FILE, picture := self.page(document_id, 1, THUMBNAIL_WIDTH))
        return picture

    def page(self, document_id: str, number: int, width: int = PAGE_WIDTH) -> bytes:
        pages = self._archive.parsed(document_id).pages
        if not 1 <= number <= len(pages):
            raise NotFoundError(f"The document has no page {number}.")
        data = self._archive.store.folder(document_id).original.read_bytes()
        passwords = passwords_of(self._archive.settings)
        try:
            return self._drawer.submit(render_page, data, pages[number - 1], passwords=passwords, width=width).result()
        except WorkerLostError as error:
            raise DocMindError(f"The process that drew this page {error}.") from None
