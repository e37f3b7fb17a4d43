"""Generated inputs, made once. Their seeds are apart from those that the models were trained on."""

import shutil
from collections.abc import Callable, Iterator
from html import escape
from pathlib import Path
from typing import Any

import pypdfium2
from PIL.Image import Image

from docmind_assets.decoding import text_of
from tests.parsing.samples import EXAMPLES, docx, odt, saved
from training.generator import generate

FIRST_SEED = 900_000_000
ISSUERS = 2000
SCAN_DPI = 200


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


def _converted(work: Path, source: Path, suffix: str, convert: Callable[[Path], bytes]) -> Path:
    def make(folder: Path) -> None:
        for file in source.iterdir():
            (folder / f"{file.stem}.{suffix}").write_bytes(convert(file))

    return _once(work / "inputs" / f"{source.name}-as-{suffix}", make)


def office_files(work: Path, texts: Path, kind: str) -> Path:
    pack, paragraph = {"docx": (docx, "<w:p><w:r><w:t>{}</w:t></w:r></w:p>"), "odt": (odt, "<p>{}</p>")}[kind]

    def convert(file: Path) -> bytes:
        return pack("".join(paragraph.format(escape(line)) for line in text_of(file.read_bytes()).splitlines()))

    return _converted(work, texts, kind, convert)


def pictures(work: Path, pdfs: Path, kind: str) -> Path:
    return _converted(work, pdfs, kind, lambda file: saved(next(scanned_pages(file)), kind))


def scanned_pages(pdf: Path) -> Iterator[Image]:
    return (page.render(SCAN_DPI / 72, grayscale=True).to_pil() for page in pypdfium2.PdfDocument(pdf))


def e_invoices(work: Path, count: int) -> Path:
    """The example, under other numbers."""

    def make(folder: Path) -> None:
        example = (EXAMPLES / "e-invoice.xml").read_bytes()
        for number in range(count):
            (folder / f"{number}.xml").write_bytes(example.replace(b"DM-1187", b"DM-%d" % number))

    return _once(work / "inputs" / f"e-invoices-{count}", make)
