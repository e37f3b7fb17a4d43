"""From a folder to finished records, beside other tools that read the same files."""

import statistics
import tempfile
from pathlib import Path

from benchmarks.speed.inputs import SCAN_DPI, scanned_pages
from benchmarks.speed.measure import CORES, Command, fresh_ingest, report, run_on_all_cores

PAPERLESS_FLAGS = "--output-type pdfa --skip-text --clean --deskew --rotate-pages --rotate-pages-threshold 12"
ROUNDS = 3


def _compare(work: str, home: Path, folder: Path, peers: dict[str, list[Command]]) -> None:
    """In turns, so that a slow minute of the machine is slow for all."""
    rounds = [(fresh_ingest(home, folder), *map(run_on_all_cores, peers.values())) for _ in range(ROUNDS)]
    own_runs, *peer_runs = zip(*rounds, strict=True)
    ours = sorted(own_runs, key=lambda measured: measured.seconds)[ROUNDS // 2]
    theirs = dict(zip(peers, map(statistics.median, peer_runs), strict=True))
    beside = [
        f"{name} {seconds:.1f} s ({seconds / ours.seconds:.2f} times DocMind's)" for name, seconds in theirs.items()
    ]
    report(work, ours.seconds, "; ".join([*beside, f"largest process {ours.megabytes:.0f} MB"]))


def _pictures(file: Path, scratch: Path) -> list[Path]:
    """Tesseract reads no PDF; rendering the pages for it is not counted."""
    if file.suffix != ".pdf":
        return [file]
    pictures = []
    for number, page in enumerate(scanned_pages(file)):
        pictures.append(scratch / f"{file.stem}-{number}.png")
        page.save(pictures[-1])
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
