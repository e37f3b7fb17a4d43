"""What a file of each format costs, through the command and through the Python API."""

import sys
from pathlib import Path

from benchmarks.speed import inputs
from benchmarks.speed.measure import fresh_ingest, report, run

WRITTEN, PICTURES = 300, 10
EXTRACT = """import sys, pathlib, docmind_assets
extractor = docmind_assets.HybridMetadataExtractor()
for path in sorted(pathlib.Path(sys.argv[1]).iterdir())[: int(sys.argv[2])]:
    extractor.extract(path)"""


def each_format(work: Path) -> None:
    folders = {
        kind: inputs.documents(work, f"format-{kind}", range(WRITTEN), "invoice", file_format=kind)
        for kind in ("pdf", "txt", "html", "eml")
    }
    folders |= {kind: inputs.office_files(work, folders["txt"], kind) for kind in ("docx", "odt")}
    folders["xml"] = inputs.e_invoices(work, WRITTEN)
    printed = inputs.first_files(work, folders["pdf"], PICTURES)
    folders |= {kind: inputs.pictures(work, printed, kind) for kind in ("jpeg", "png", "tiff", "webp")}
    for kind, folder in folders.items():
        count = len(list(folder.iterdir()))
        one, every = (run([sys.executable, "-c", EXTRACT, folder, str(files)]).seconds for files in (1, count))
        python = f"in Python {one:.2f} s for the first, {(every - one) / (count - 1) * 1000:.0f} ms for each further"
        report(f"{count} invoices as {kind.upper()}", fresh_ingest(work / "home", folder).seconds, python)
