"""The progress bar of an ingest."""

from collections.abc import Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

from docmind_assets.pipeline.commits import OnProgress

BARS = {"parsed_documents": "Reading", "validated_records": "Records"}
# The time left is estimated over several runs, since reading pauses while each run's records are made.
ESTIMATE_SECONDS = 600


@contextmanager
def progress_bar() -> Iterator[OnProgress]:
    """On standard error, and only on a terminal."""
    console = Console(stderr=True)
    columns = (TextColumn("{task.description}"), BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
    with Progress(
        *columns,
        console=console,
        transient=True,
        disable=not console.is_terminal,
        speed_estimate_period=ESTIMATE_SECONDS,
        refresh_per_second=4,
    ) as bars:
        tasks = {step: bars.add_task(label, total=None, visible=False) for step, label in BARS.items()}

        def advance(step: str, count: int) -> None:
            if step == "expected":
                for task in bars.tasks:
                    bars.update(task.id, total=task.completed + count, visible=True)
            elif step in tasks:
                bars.advance(tasks[step], count)

        yield advance
