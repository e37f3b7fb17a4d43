"""`export`."""

import sys
from pathlib import Path
from typing import cast, get_args

import click

from docmind_assets.archive.filters import DocumentFilter
from docmind_assets.archive.sums import Grouping
from docmind_assets.cli.options import FILE, archive_to_write, filter_options
from docmind_assets.cli.output import count_of, note, written_whole
from docmind_assets.ledger.exports.export import Format, export, export_summary

BUNDLE_NAME = "docmind-bundle.zip"


@click.command("export")
@click.option(
    "--format",
    "file_format",
    type=click.Choice(["jsonl", "csv", "xlsx"], case_sensitive=False),
    help="Default: by the ending of --output, else jsonl.",
)
@click.option("--output", "-o", type=FILE, help="Default: standard output.")
@click.option(
    "--bundle",
    type=FILE,
    is_flag=False,
    flag_value=BUNDLE_NAME,
    metavar="[FILE]",
    help=f"One zip with the workbook and the originals. Default: --output, else {BUNDLE_NAME}.",
)
@click.option("--summary", type=click.Choice(get_args(Grouping)), help="Write totals by this as CSV, not documents.")
@filter_options
def export_records(
    selection: DocumentFilter,
    file_format: Format | None,
    output: Path | None,
    bundle: Path | None,
    summary: Grouping | None,
) -> None:
    """Write records. JSON Lines holds every document, also quarantined and superseded ones."""
    if bundle and file_format not in (None, "xlsx"):
        raise click.UsageError("A bundle holds a workbook. Export the other format by itself.")
    output = output or bundle
    chosen = "zip" if bundle else file_format or _format_of(output) or ("csv" if summary else "jsonl")
    if summary and chosen != "csv":
        raise click.UsageError("--summary writes CSV. A workbook or bundle has its summaries on sheets of their own.")
    if chosen == "xlsx" and output is None and sys.stdout.isatty():
        raise click.UsageError("A workbook cannot be shown in a terminal: give --output FILE.")
    archive = archive_to_write(output)
    with written_whole(output) as file:
        if summary:
            export_summary(archive, selection, summary, file)
            return
        count = export(archive, selection, chosen, file)
    if output:
        note(f"Wrote {count_of(count, 'document')} to {output}.")


def _format_of(path: Path | None) -> Format | None:
    ending = path.suffix.lower().removeprefix(".") if path else None
    return cast(Format, ending) if ending in get_args(Format) else None
