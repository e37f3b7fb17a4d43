"""How quickly a running server answers, when idle and during an ingest."""

import json
import os
import socket
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import cycle
from pathlib import Path
from urllib.request import urlopen

from benchmarks.speed import inputs
from benchmarks.speed.measure import docmind, report

REPEATS = 9


@contextmanager
def _server(home: Path) -> Iterator[str]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [sys.executable, "-m", "docmind_assets", "serve", "--port", str(port)]
    with subprocess.Popen(command, env=os.environ | {"DOCMIND_HOME": str(home)}, stderr=subprocess.PIPE) as server:
        assert server.stderr
        server.stderr.readline()
        try:
            yield f"http://127.0.0.1:{port}"
        finally:
            server.terminate()


def _seconds(address: str) -> float:
    started = time.perf_counter()
    with urlopen(address) as response:
        response.read()
    return time.perf_counter() - started


def pages(work: Path, count: int) -> None:
    home = work / f"home-{count}"
    with _server(home) as address:
        with urlopen(f"{address}/api/documents") as response:
            document_id = json.load(response)["records"][0]["id"]
        browsing = {
            "explorer": "/",
            "search": "/?q=consulting",
            "document": f"/documents/{document_id}",
            "review": "/review",
            "overview": "/overview",
            "correspondents": "/correspondents",
            "sum": "/ask?q=How+much+did+I+spend+in+2025%3F",
        }
        others = {"question": "/ask?q=What+happens+if+I+pay+late%3F", "search that finds all": "/?q=invoice"}
        for name, path in (browsing | others).items():
            first, *warm = (_seconds(address + path) for _ in range(1 + REPEATS))
            report(f"Web, {name}, on {count:,}", statistics.median(warm), f"the first time {first:.2f} s")
        folder = inputs.documents(work, "invoices", range(2000), "invoice", file_format="pdf")
        with ThreadPoolExecutor(1) as background:
            ingest, paths, times = background.submit(docmind, home, "ingest", folder), cycle(browsing.values()), []
            while not ingest.done():
                times.append(_seconds(address + next(paths)))
                time.sleep(0.2)
        report(f"Web during an ingest, on {count:,}", statistics.median(times), f"slowest {max(times):.2f} s")
