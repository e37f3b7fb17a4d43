"""The parsed and labelled documents that models are fitted to."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from docmind_assets.archive.packing import pack_pages, unpack_pages
from docmind_assets.model.pages import ParsedDocument
from docmind_assets.parsing.parse import parse
from resources.ocr.local import local_ocr
from training.corpus_split import read_labels
from training.generator import generate

Labelled = tuple[ParsedDocument, dict[str, Any]]


def tuning_documents(corpus: Path, cache: Path) -> Iterator[Labelled]:
    """The corpus's tuning half and its cases. `cache` keeps each parsed file, since OCR takes minutes."""
    cases = (corpus / "cases" / "labels.jsonl").read_text(encoding="utf-8").splitlines()
    folders = {"documents": read_labels(corpus / "labels.jsonl", "tuning"), "cases/documents": map(json.loads, cases)}
    for folder, labels in folders.items():
        for label in labels:
            kept = cache / folder / f"{label['file']}.pages"
            if not kept.exists():
                kept.parent.mkdir(parents=True, exist_ok=True)
                kept.write_bytes(pack_pages(_parsed((corpus / folder / label["file"]).read_bytes())))
            yield unpack_pages(kept.read_bytes()), label


def generated_documents(count: int) -> Iterator[Labelled]:
    for seed in range(count):
        document = generate(seed)
        yield _parsed(document.data), document.label


def _parsed(data: bytes) -> ParsedDocument:
    document = parse(data, passwords=[], readings={}, ocr=local_ocr()).document
    assert document  # with an engine, no page is left unread
    return document
