"""From a folder to finished records, beside other tools that read the same files."""

import tempfile
from pathlib import Path

import pypdfium2

from benchmarks.speed.measure import CORES, Command, fresh_ingest, report, run_on_all_cores

PAPERLESS_FLAGS = "--output-type pdfa --skip-text --clean --deskew --rotate-pages --rotate-pages-threshold 12"
SCAN_DPI = 200


def _compare(work: str, home: Path, folder: Path, peers: dict[str, list[Command]]) -> None:
    ours = fresh_ingest(home, folder)
    theirs = {name: run_on_all_cores(commands) for name, commands in peers.items()}
    beside = [
        f"{name} {seconds:.1f} s ({seconds / ours.seconds:.2f} times DocMind's)" for name, seconds in theirs.items()
    ]
    report(work, ours.seconds, "; ".join([*beside, f"largest process {ours.megabytes:.0f} MB"]))


def _pictures(file: Path, scratch: Path) -> list[Path]:
    """Tesseract reads no PDF; rendering the pages for it is not counted."""
    if file.suffix != ".pdf":
        return [file]
    pictures = []
    for number, page in enumerate(pypdfium2.PdfDocument(file)):
        pictures.append(scratch / f"{file.stem}-{number}.png")
        page.render(SCAN_DPI / 72, grayscale=True).to_pil().save(pictures[-1])
    return pictures


def scans(work: str, home: Path, folder: Path) -> None:
    files = sorted(folder.iterdir())
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        flags = [*PAPERLESS_FLAGS.split(), "--jobs", "1", "--image-dpi", str(SCAN_DPI)]
        ocrmypdf: list[Command] = [["ocrmypdf", *flags, file, scratch / f"{file.stem}.pdf"] for file in files]
        tesseract: list[Command] = [
            ["tesseract", picture, "-"] for file in files for picture in _pictures(file, scratch)
        ]
        _compare(f"{len(files)} {work}", home, folder, {"OCRmyPDF": ocrmypdf, "Tesseract": tesseract})


def invoices(home: Path, folder: Path, invoice2data: str) -> None:
    files = sorted(folder.iterdir())
    halves: list[Command] = [[invoice2data, *files[core::CORES]] for core in range(CORES)]
    _compare(f"{len(files):,} digital invoices", home, folder, {"invoice2data": halves})


def contracts(work: str, home: Path, folder: Path) -> None:
    files = sorted(folder.iterdir())
    _compare(f"{len(files)} {work}", home, folder, {"pdftotext": [["pdftotext", file, "-"] for file in files]})
