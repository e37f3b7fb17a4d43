"""What lives as long as the server: the archive, and the processes that do the risky work."""

import threading
from contextlib import ExitStack
from functools import partial
from typing import Annotated, Self

from fastapi import Depends, Request

from docmind_assets.archive.archive import Archive
from docmind_assets.errors import DocMindError, NotFoundError
from docmind_assets.parsing.render import render_page
from docmind_assets.pipeline.parse_runner import passwords_of
from docmind_assets.pipeline.pipeline import Pipeline
from resources.workers import LocalWorkers, WorkerLostError

THUMBNAIL_WIDTH = 120
PAGE_WIDTH = 1400
DRAWING_SECONDS = 60


class Services:
    def __init__(self, archive: Archive) -> None:
        self.archive = archive
        self._open = ExitStack()
        self._starting = threading.Lock()

    def __enter__(self) -> Self:
        self._worker_owner = self._open.enter_context(Pipeline(self.archive))
        # PDFium may crash and is not thread-safe; and a page should not wait behind an upload's OCR.
        self._drawer = LocalWorkers(1, DRAWING_SECONDS, warm_up=int)
        self._open.callback(self._drawer.shutdown, cancel_futures=True)
        return self

    def __exit__(self, *_: object) -> None:
        self._open.close()

    def pipeline(self) -> Pipeline:
        """With a token budget of its own, on workers that all requests share."""
        with self._starting:
            return Pipeline(self.archive, workers=self._worker_owner.start_workers())

    def thumbnail(self, document_id: str) -> bytes:
        folder = self.archive.store.folder(document_id)
        if (picture := folder.get("thumbnail.jpg")) is None:
            folder.put("thumbnail.jpg", picture := self.page_image(document_id, 1, THUMBNAIL_WIDTH))
        return picture

    def page_image(self, document_id: str, number: int, width: int = PAGE_WIDTH) -> bytes:
        pages = self.archive.parsed(document_id).pages
        if not 1 <= number <= len(pages):
            raise NotFoundError(f"The document has no page {number}.")
        data, passwords = (
            self.archive.store.folder(document_id).original.read_bytes(),
            passwords_of(self.archive.settings),
        )
        try:
            return self._drawer.submit(
                partial(render_page, data, pages[number - 1], passwords=passwords, width=width)
            ).result()
        except WorkerLostError as error:
            raise DocMindError(f"The process that drew this page {error}.") from None


def _services(request: Request) -> Services:
    services: Services = request.app.state.services
    return services


def _archive(request: Request) -> Archive:
    return _services(request).archive


TheServices = Annotated[Services, Depends(_services)]
TheArchive = Annotated[Archive, Depends(_archive)]
