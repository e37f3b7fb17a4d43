"""The step between the local parser's first look at a file and local OCR, when the settings choose Mistral's."""

from dataclasses import dataclass

from docmind_assets.model.pages import ParsedDocument
from docmind_assets.settings import Settings
from resources.llm.calls import ReplyStore
from resources.llm.faults import ContentError, ProviderError
from resources.ocr.mistral import MistralOcr


@dataclass(frozen=True)
class RemoteParse:
    document: ParsedDocument | None  # None leaves the file to the local parser
    is_provisional: bool = False


def parse_remotely(
    data: bytes, local: ParsedDocument | None, service: MistralOcr, settings: Settings, replies: ReplyStore
) -> RemoteParse:
    from docmind_assets.parsing.mistral import parse_with_mistral

    try:
        return RemoteParse(parse_with_mistral(data, local, service, settings, replies))
    except ProviderError as error:
        return RemoteParse(None, is_provisional=not isinstance(error, ContentError))
