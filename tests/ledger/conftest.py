from contextlib import nullcontext

import pytest

from tests.ledger.asking import add_paperwork
from tests.ledger.books import Books


@pytest.fixture
def books(tmp_path, request):
    """In the same home as `desk`. Keeping it open is quicker, but a command needs to open it itself."""
    books = Books(tmp_path / "home")
    with nullcontext() if "desk" in request.fixturenames else books.archive.database.kept_open():
        yield books


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    books = Books(tmp_path_factory.mktemp("books") / "home")
    with books.archive.database.kept_open():
        add_paperwork(books)
        yield books.archive
