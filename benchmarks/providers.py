"""What providers cost, measured through `docmind ingest` against a server on the loopback address.

python -m benchmarks.providers concurrency    200 invoices, with 500 ms of latency a call
python -m benchmarks.providers calls FOLDER   the calls that asking only when unsure saves
"""

import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import click

from tests.llm.documents import INVOICE
from tests.llm.loopback import Loopback

DOCUMENTS, LATENCY_SECONDS = 200, 0.5


def ingest(folder: Path, home: str, server: Loopback, when: str) -> float:
    """Returns the seconds that the whole command took."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith("DOCMIND_")}
    environment |= {"DOCMIND_HOME": home, "DOCMIND_LLM__OPENAI__BASE_URL": server.url, "DOCMIND_LLM__WHEN": when}
    command = [sys.executable, "-c", "from docmind_assets.cli import main; main()", "ingest", str(folder)]
    started = time.perf_counter()
    subprocess.run(command, env=environment, check=True, capture_output=True)
    return time.perf_counter() - started


@click.group()
def main() -> None:
    pass


@main.command()
def concurrency() -> None:
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryDirectory() as home, Loopback() as server:
        for number in range(DOCUMENTS):
            Path(folder, f"{number}.txt").write_text(INVOICE.replace("LJ-2041", f"LJ-{3000 + number}"))
        server.respond = lambda _: time.sleep(LATENCY_SECONDS) or {}
        seconds = ingest(Path(folder), home, server, "always")
        calls = len(server.calls)
        ingest(Path(folder), home, server, "always")
    in_sequence = calls * LATENCY_SECONDS
    print(
        f"{calls} calls in {seconds:.1f} s: {in_sequence / seconds:.1f} times faster than {in_sequence:.0f} s in turn"
    )
    print(f"{len(server.calls) - calls} calls on the unchanged folder")


@main.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
def calls(folder: Path) -> None:
    with tempfile.TemporaryDirectory() as home, Loopback() as server:
        ingest(folder, home, server, "unsure")
        when_unsure = Counter(server.steps)
        # Replies are stored, so this run makes only the calls that the first one saved.
        ingest(folder, home, server, "always")
    always = Counter(server.steps)
    for step, count in always.items():
        print(f"{step:14}{when_unsure[step]:5} of {count}")
    print(f"{1 - when_unsure.total() / always.total():.0%} of {always.total()} calls saved")


if __name__ == "__main__":
    main()
