"""Prints the speed table as Markdown. Run it on an otherwise idle machine."""

from pathlib import Path

import click

from benchmarks.speed import formats, growth, inputs, peers, web

PARTS = ("receipts", "pages", "invoices", "contracts", "long", "formats", "sizes", "updates", "commands", "bulk", "web")
Folder = click.Path(file_okay=False, path_type=Path, resolve_path=True)


@click.command()
@click.argument("work", type=Folder)
@click.option("--only", multiple=True, type=click.Choice(PARTS), help="The last four need `sizes` to have run.")
@click.option("--receipts", type=Folder, help="Real scans of receipts; by default, generated ones.")
@click.option("--contracts", type=Folder, help="Real contracts, timed besides the generated ones.")
@click.option("--invoice2data", default="invoice2data", help="The peer's command; install it apart, with pypdfium2.")
@click.option("--largest", default=100_000, help="Documents in the largest archive.")
def main(
    work: Path, only: tuple[str, ...], receipts: Path | None, contracts: Path | None, invoice2data: str, largest: int
) -> None:
    """Keep inputs and archives in the folder WORK. Needs ocrmypdf, unpaper, tesseract and pdftotext on the PATH."""
    parts, home = only or PARTS, work / "home"
    print("| Work | DocMind | Beside it |\n| --- | --- | --- |")
    if "receipts" in parts:
        source = receipts or inputs.documents(work, "receipts", range(40), "receipt", file_format="scan")
        peers.scans("scanned receipts", home, inputs.first_files(work, source, 40))
    if "pages" in parts:
        peers.scans(
            "scanned A4 invoices", home, inputs.documents(work, "pages", range(20), "invoice", file_format="scan")
        )
    if "invoices" in parts:
        folder = inputs.documents(work, "invoices", range(2000), "invoice", file_format="pdf")
        peers.invoices(home, inputs.first_files(work, folder, 200), invoice2data)
        peers.invoices(home, folder, invoice2data)
    if "contracts" in parts:
        folder = inputs.documents(work, "contracts", range(500), "contract", file_format="pdf", schedules=5)
        peers.contracts("generated contracts", home, folder)
        if contracts:
            peers.contracts("real contracts", home, contracts)
    if "long" in parts:
        growth.long_files(work)
    if "formats" in parts:
        formats.each_format(work)
    for count in (largest // 100, largest // 10, largest):
        if "sizes" in parts:
            growth.archive_size(work, count)
        if "updates" in parts:
            growth.updates(work, count)
    if "commands" in parts:
        growth.commands(work, largest)
    if "bulk" in parts:
        growth.bulk_commands(work, largest // 10)
        growth.bulk_commands(work, largest)
        growth.backfill(work, largest // 10)
    # Last, because it adds documents to the archives.
    if "web" in parts:
        web.pages(work, largest // 10)
        web.pages(work, largest)


if __name__ == "__main__":
    main()
