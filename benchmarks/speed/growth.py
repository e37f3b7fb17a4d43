"""How time and memory grow with the archive, and how quick each command is on a large one."""

import statistics
import tempfile
import time
from pathlib import Path

from benchmarks.speed import inputs
from benchmarks.speed.measure import docmind, fresh_ingest, median_of, report

REPEATS = 5


def _short_documents(work: Path, count: int) -> list[Path]:
    """In folders of a thousand, which the smaller archives share with the larger."""
    return [
        inputs.documents(work, f"short-{start}", range(start, start + 1000), "invoice", file_format="txt")
        for start in range(0, count, 1000)
    ]


def archive_size(work: Path, count: int) -> None:
    took = fresh_ingest(work / f"home-{count}", *_short_documents(work, count))
    cpu = f"{took.cpu_seconds:.0f} CPU s, {took.own_cpu_seconds:.0f} of them in the writing process"
    report(f"{count:,} short documents", took.seconds, f"{cpu}; largest process {took.megabytes:.0f} MB")


def updates(work: Path, count: int) -> None:
    home = work / f"home-{count}"
    report(f"The same {count:,} files, unchanged", median_of(3, home, "ingest", *_short_documents(work, count)))
    # Seeds from the clock, so that the files are new to an archive that was timed before.
    seeds = [time.time_ns() + offset for offset in range(3)]
    new = [inputs.documents(work, f"new-{seed}", range(seed, seed + 1), "invoice", file_format="pdf") for seed in seeds]
    report(f"One new file into {count:,}", statistics.median(docmind(home, "ingest", one).seconds for one in new))


def commands(work: Path, count: int) -> None:
    home, name = work / f"home-{count}", min(_short_documents(work, 1)[0].iterdir()).name
    for arguments in (
        ["--help"],
        ["list"],
        ["search", "consulting"],
        ["show", name],
        ["ask", "How much did I spend in 2025?"],
        ["deadlines"],
        ["set", name, "amount", "1.00"],
    ):
        report(f"`{arguments[0]}` on {count:,}", median_of(REPEATS, home, *arguments))


def bulk_commands(work: Path, count: int) -> None:
    home = work / f"home-{count}"
    with tempfile.TemporaryDirectory(dir=work) as scratch:
        for arguments in (
            *(["export", "--format", kind, "--output", f"{scratch}/out.{kind}"] for kind in ("jsonl", "csv", "xlsx")),
            ["export", "--bundle", "--output", f"{scratch}/bundle.zip"],
            ["backup", f"{scratch}/backup.zip"],
            ["verify"],
        ):
            measured = docmind(home, *arguments)
            shown = " ".join(word for word in arguments if word != "--output" and scratch not in word)
            report(f"`{shown}` of {count:,}", measured.seconds, f"{measured.megabytes:.0f} MB")


def backfill(work: Path, count: int) -> None:
    measured = docmind(work / f"home-{count}", "reprocess", "--stage", "extracted_fields")
    report(f"Backfill of {count:,} from `extracted_fields`", measured.seconds)


def long_files(work: Path) -> None:
    for pages in (200, 2000):
        measured = fresh_ingest(work / "home", inputs.long_pdf(work, pages))
        report(f"One PDF of {pages:,} pages", measured.seconds, f"largest process {measured.megabytes:.0f} MB")
