"""Python imports this in every process that has this folder on its path, and so in DocMind's workers.

A document that says CRASH crashes its worker. One that says HOLD keeps its worker busy until the test releases it.
"""

import ctypes
import os
import time
from pathlib import Path

from docmind_assets.parsing import sniff
from resources.workers import Worker

media_type_of, run = sniff.media_type_of, Worker.run


def faulty_media_type_of(data):
    if b"CRASH" in data:
        ctypes.string_at(0)
    if b"HOLD" in data:
        Path(os.environ["HELD_FILE"]).touch()
        while not Path(os.environ["RELEASED_FILE"]).exists():
            time.sleep(0.05)
    return media_type_of(data)


def run_timing_only_held_documents(worker, timeout, *task):
    """On a busy machine a sound document would miss a short limit too."""
    return run(worker, timeout if "HOLD" in repr(task) else None, *task)


sniff.media_type_of, Worker.run = faulty_media_type_of, run_timing_only_held_documents
