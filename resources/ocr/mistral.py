"""Mistral's OCR: a PDF or an image in, Markdown for each page out."""

import threading
from base64 import b64encode
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from pydantic import BaseModel, ValidationError

from resources.llm.calls import Endpoint, Prompt, ReplyStore
from resources.llm.faults import ContentError, RejectedError, TooLongError
from resources.llm.gate import Gate
from resources.llm.outcomes import stored_name

if TYPE_CHECKING:
    from mistralai.client import Mistral
    from mistralai.client.models import OCRPageObject

MAX_FILE_BYTES = 50_000_000
MAX_PAGES = 1_000
# These models annotate the first eight pages only. The limit was lifted in January 2026, after their time.
_ANNOTATED_PAGES = {"mistral-ocr-2503": 8, "mistral-ocr-2505": 8}


class OcrPage(BaseModel):
    markdown: str
    width: int = 0
    height: int = 0
    # Each paragraph or table with its left, top, right and bottom as shares of the page. Older models give none.
    blocks: list[tuple[str, tuple[float, float, float, float]]] = []


class OcrReply(BaseModel):
    pages: list[OcrPage]
    annotation: str | None = None  # JSON, not yet validated


class MistralOcr:
    """Thread-safe. Make one for each run: it remembers that the provider is down."""

    def __init__(self, endpoint: Endpoint, *, concurrency: int, retries: int) -> None:
        self.endpoint = endpoint
        self._gate = Gate(endpoint, concurrency=concurrency, retries=retries)
        self._sdk: Mistral | None = None
        self._lock = threading.Lock()
        self._pages_read = 0
        self._files_rejected = 0

    def read(
        self,
        data: bytes,
        media_type: str,
        annotation: Prompt | None = None,
        store: ReplyStore | None = None,
        *,
        page_count: int = 1,
    ) -> OcrReply:
        """The stored reply or a new one. Raises `ProviderError`: a `ContentError` if this file is the cause."""
        name = stored_name("ocr", annotation.name if annotation else "", self.endpoint)
        if store is not None and (reply := _load(store, name)):
            return reply
        try:
            _check_limits(len(data), page_count)
            reply = self._gate.call(lambda: self._process(data, media_type, annotation))
        except ContentError:
            with self._lock:
                self._files_rejected += 1
            raise
        with self._lock:
            self._pages_read += len(reply.pages)
        if store is not None:
            store.put(name, reply.model_dump_json().encode())
        return reply

    def annotates_all(self, page_count: int) -> bool:
        return page_count <= _ANNOTATED_PAGES.get(self.endpoint.model, MAX_PAGES)

    def usage(self) -> dict[str, int]:
        return {"mistral_ocr_pages": self._pages_read, "mistral_ocr_rejected_files": self._files_rejected}

    def close(self) -> None:
        self._gate.close()

    def _process(self, data: bytes, media_type: str, annotation: Prompt | None) -> OcrReply:
        from mistralai.client import models
        from mistralai.client.types import UNSET

        from resources.llm.mistral import connect, response_format, translating_errors

        self._sdk = self._sdk or connect(self.endpoint)
        # Sent inline, since an uploaded file would stay in the account.
        url = f"data:{media_type};base64,{b64encode(data).decode()}"
        is_image = media_type.startswith("image/")
        with _blaming_the_file(), translating_errors():
            response = self._sdk.ocr.process(
                model=self.endpoint.model,
                document=models.ImageURLChunk(image_url=url) if is_image else models.DocumentURLChunk(document_url=url),
                document_annotation_format=response_format(annotation) if annotation else UNSET,
                document_annotation_prompt=annotation.instructions if annotation else UNSET,
                include_image_base64=False,
            )
        pages = [_read_page(page) for page in sorted(response.pages, key=lambda page: page.index)]
        return OcrReply(pages=pages, annotation=response.document_annotation or None)


def _check_limits(size: int, page_count: int) -> None:
    if size > MAX_FILE_BYTES:
        raise TooLongError(f"the file is over the provider's limit of {MAX_FILE_BYTES // 10**6} MB")
    if page_count > MAX_PAGES:
        raise TooLongError(f"the file is over the provider's limit of {MAX_PAGES:,} pages")


@contextmanager
def _blaming_the_file() -> Iterator[None]:
    """A bad key or model has its own error, and the file is all else that differs from one request to the next."""
    try:
        yield
    except RejectedError:
        raise ContentError("the file was rejected") from None


def _read_page(page: "OCRPageObject") -> OcrPage:
    if not (page.dimensions and page.dimensions.width and page.dimensions.height):
        return OcrPage(markdown=page.markdown)
    width, height = page.dimensions.width, page.dimensions.height
    found = [block.model_dump() for block in page.blocks or ()]
    if not all("content" in block for block in found):
        found = []  # a kind of block that the SDK does not know: its text is only in the Markdown
    sizes = {"top_left_x": width, "top_left_y": height, "bottom_right_x": width, "bottom_right_y": height}
    blocks = [(block["content"], tuple(block[edge] / size for edge, size in sizes.items())) for block in found]
    return OcrPage(markdown=page.markdown, width=width, height=height, blocks=blocks)


def _load(store: ReplyStore, name: str) -> OcrReply | None:
    try:
        return OcrReply.model_validate_json(store.get(name) or b"")
    except ValidationError:
        return None
