"""Tables, messages and files. Documents' text is printed as text: never as markup, never as terminal control codes."""

import json
import logging
import shutil
import sys
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, TYPE_CHECKING

import click

from docmind_assets.errors import DocMindError
from docmind_assets.text.controls import with_controls_escaped, without_controls

if TYPE_CHECKING:
    from pydantic import BaseModel

SHORT_ID = 10
NARROWEST_COLUMN = 12


def printable(value: object) -> str:
    return "" if value is None else without_controls(str(value))


def say(text: str) -> None:
    """A result, on standard output."""
    click.echo(printable(text))


def note(text: str) -> None:
    """Anything else, on standard error."""
    click.echo(printable(text), err=True)


class _PrintableFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return printable(super().format(record))


@contextmanager
def printable_messages() -> Iterator[None]:
    """Around a command. Errors and logged warnings quote file names, documents and providers' replies."""
    if logging.lastResort:
        logging.lastResort.setFormatter(_PrintableFormatter())
    try:
        yield
    except click.ClickException as error:
        if (message := printable(error.format_message())) == error.format_message():
            raise
        if isinstance(error, click.UsageError):
            raise click.UsageError(message, error.ctx) from error
        raise click.ClickException(message) from error


def count_of(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def print_json(value: object) -> None:
    click.echo(with_controls_escaped(json.dumps(value, default=str, ensure_ascii=False, indent=2)))


def print_model(model: "BaseModel", *, indent: int | None = 2) -> None:
    """As JSON; with no indent, as one line of JSON Lines."""
    click.echo(with_controls_escaped(model.model_dump_json(indent=indent)))


def print_json_list(models: Iterable["BaseModel"]) -> None:
    separator = "\n"
    sys.stdout.write("[")
    for model in models:
        sys.stdout.write(separator + with_controls_escaped(model.model_dump_json()))
        separator = ",\n"
    sys.stdout.write("\n]\n")


def print_table(headers: Sequence[str], rows: Iterable[Sequence[object]], right: Collection[str] = ()) -> None:
    """On a terminal the widest columns are cut to fit; into a file or pipe nothing is."""
    table = [list(headers), *([" ".join(printable(cell).split()) for cell in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    if sys.stdout.isatty():
        room = shutil.get_terminal_size().columns - 2 * len(widths)
        while sum(widths) > room and max(widths) > NARROWEST_COLUMN:
            widths[widths.index(max(widths))] -= 1
    lines = [
        "  ".join(_fit(cell, width, header in right) for cell, width, header in zip(row, widths, headers, strict=True))
        for row in table
    ]
    click.secho(lines[0].rstrip(), bold=True)
    click.echo("\n".join(line.rstrip() for line in lines[1:]))


def _fit(cell: str, width: int, is_right: bool) -> str:
    cut = cell if len(cell) <= width else f"{cell[: width - 1]}…"
    return cut.rjust(width) if is_right else cut.ljust(width)


@contextmanager
def written_whole(path: Path | None) -> Iterator[IO[bytes]]:
    """A failure leaves an earlier file of that name as it was."""
    if path is None or str(path) == "-":
        yield sys.stdout.buffer
    elif path.exists() and not path.is_file():  # a pipe or a device
        with path.open("wb") as file:
            yield file
    elif not path.parent.is_dir():
        raise DocMindError(f"The folder {path.parent} does not exist: create it, or choose another place.")
    else:
        draft = path.resolve().with_name(f".{path.name}.part")
        try:
            with draft.open("wb") as file:
                yield file
            draft.replace(path.resolve())
        finally:
            draft.unlink(missing_ok=True)
