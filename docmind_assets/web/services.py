"""What lives as long as the server: the archive, and the processes that do the risky work."""

import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager

from docmind_assets.archive.archive import Archive
from docmind_assets.pipeline.pipeline import Pipeline
from docmind_assets.web.pictures import Pictures


class Services:
    def __init__(self, worker_owner: Pipeline, pictures: Pictures) -> None:
        self.archive, self.pictures = worker_owner.archive, pictures
        self._worker_owner = worker_owner
        self._starting = threading.Lock()

    def pipeline(self) -> Pipeline:
        """With a token budget of its own, on workers that all requests share."""
        with self._starting:
            return Pipeline(self.archive, workers=self._worker_owner.start_workers())


@contextmanager
def open_services(archive: Archive) -> Iterator[Services]:
    with Pipeline(archive) as worker_owner, closing(Pictures(archive)) as pictures:
        yield Services(worker_owner, pictures)
