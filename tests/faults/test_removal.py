"""A removal takes nothing that was not named, and is finished even if it is killed."""

import os
import signal
import subprocess
import sys

import pytest

from tests.paperwork import invoice, mail

KILLED_REMOVAL = """import os, pkgutil, signal, sys
from docmind_assets.cli import main
owner, name = sys.argv[1].rsplit(".", 1)
setattr(pkgutil.resolve_name(owner), name, lambda *_: os.kill(os.getpid(), signal.SIGKILL))
main(["remove", "secret.txt"])"""


@pytest.fixture
def family(desk):
    desk.ingest({"a.txt": invoice(), "m.eml": mail({"bill.txt": invoice("7", net="50.00")})})
    desk.ingest({"a.txt": invoice(net="150.00")})
    return desk


@pytest.mark.parametrize(("name", "companion"), [("a.txt", "an earlier version"), ("m.eml", "an attachment")])
def test_the_command_names_what_would_go_too_and_needs_a_flag(family, name, companion):
    refused = family.run("remove", name, status=1).stderr
    assert (companion in refused, "--yes" in refused, len(family.records())) == (True, True, 4)
    assert "Removed 2 documents" in family.run("remove --yes", name).stdout


@pytest.mark.skipif(sys.platform == "win32", reason="it has no pseudo-terminals")
@pytest.mark.parametrize(("answer", "left"), [(b"n\n", 4), (b"y\n", 2)])
def test_on_a_terminal_it_asks(family, answer, left):
    keyboard, terminal = os.openpty()
    os.write(keyboard, answer)
    asked = subprocess.run(
        [sys.executable, "-m", "docmind_assets", "remove", "m.eml"], stdin=terminal, capture_output=True
    )
    os.close(keyboard)
    os.close(terminal)
    assert (b"bill.txt" in asked.stderr, len(family.records())) == (True, left)


@pytest.mark.parametrize(
    "moment",
    [
        "docmind_assets.pipeline.removing.finish_removals",
        "docmind_assets.answering.indexing.forget",
        "resources.search_index.SearchIndex.purge",
        "resources.database.Database.compact",
        "docmind_assets.archive.removal.mark_purged",
    ],
)
def test_the_next_command_finishes_a_removal_that_was_killed(desk, moment):
    desk.ingest({"a.txt": invoice(), "secret.txt": invoice("7", "Zyxwold Quarries Ltd")})
    assert subprocess.run([sys.executable, "-c", KILLED_REMOVAL, moment]).returncode == -signal.SIGKILL
    assert "secret.txt" not in desk.run("list").stdout
    for file in filter(lambda path: path.is_file(), desk.archive.home.rglob("*")):
        assert b"zyxwold" not in file.read_bytes().lower(), file
    desk.run("verify")
