"""Generated inputs, made once. Their seeds are apart from those that the models were trained on."""

import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pypdfium2

from training.generator import generate

FIRST_SEED = 900_000_000
ISSUERS = 2000


def _once(folder: Path, make: Callable[[Path], None]) -> Path:
    if not folder.exists():
        draft = folder.with_name(f"{folder.name}.draft")
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir(parents=True)
        make(draft)
        draft.rename(folder)
    return folder


def documents(work: Path, name: str, numbers: range, document_type: Any = None, **options: Any) -> Path:
    def make(folder: Path) -> None:
        for number in numbers:
            document = generate(FIRST_SEED + number, document_type, issuer=number % ISSUERS, **options)
            (folder / document.name).write_bytes(document.data)

    return _once(work / "inputs" / name, make)


def first_files(work: Path, source: Path, count: int) -> Path:
    def make(folder: Path) -> None:
        for file in sorted(source.iterdir())[:count]:
            shutil.copy(file, folder)

    return _once(work / "inputs" / f"{source.name}-first-{count}", make)


def long_pdf(work: Path, pages: int) -> Path:
    def make(folder: Path) -> None:
        joined, seed = pypdfium2.PdfDocument.new(), FIRST_SEED
        while len(joined) < pages:
            part = pypdfium2.PdfDocument(generate(seed := seed + 1, "contract", file_format="pdf", schedules=8).data)
            joined.import_pages(part, list(range(min(len(part), pages - len(joined)))))
        joined.save(folder / "long.pdf")

    return _once(work / "inputs" / f"pages-{pages}", make)
