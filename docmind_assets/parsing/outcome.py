"""What parsing one file gives back."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from docmind_assets.model.pages import EmbeddedInvoice, MailHeaders, Page, ParsedDocument


class Attachment(NamedTuple):
    name: str
    data: bytes


@dataclass(slots=True)
class Content:
    """What the reader of one format finds."""

    pages: list[Page]
    mail: MailHeaders | None = None
    attachments: Sequence[Attachment] = ()
    embedded_invoice: EmbeddedInvoice | None = None
    warnings: Sequence[str] = ()


@dataclass(slots=True)
class ParseOutcome:
    """Either a document, or the numbers of the pages that OCR has to read first."""

    document: ParsedDocument | None
    attachments: list[Attachment] = field(default_factory=list)
    unread_pages: list[int] = field(default_factory=list)
