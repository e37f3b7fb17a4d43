"""The command line that the scripts for routing, fields and names share."""

from collections.abc import Callable
from pathlib import Path

import click

_HELP = "Rebuild the weights from CORPUS. CACHE is a folder that keeps its parsed documents between runs."


def training_command(train: Callable[[Path, Path], None]) -> click.Command:
    corpus = click.Argument(["corpus"], type=click.Path(exists=True, file_okay=False, path_type=Path))
    cache = click.Argument(["cache"], type=click.Path(file_okay=False, path_type=Path))
    return click.Command(None, callback=train, params=[corpus, cache], help=_HELP)
