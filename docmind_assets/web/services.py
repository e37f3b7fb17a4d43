"""What lives as long as the server: the archive, and the processes that do the risky work."""

import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass

from docmind_assets.archive.archive import Archive
from docmind_assets.pipeline.uploads import extraction_service
from docmind_assets.pipeline.workers import Workers
from docmind_assets.web.pictures import Pictures


@dataclass(frozen=True)
class Services:
    archive: Archive
    workers: Workers
    pictures: Pictures


@contextmanager
def open_services(archive: Archive) -> Iterator[Services]:
    settings = archive.settings
    workers = Workers(settings.workers, settings.worker_timeout, settings.dask_scheduler)
    threading.Thread(target=extraction_service).start()
    with archive.database.kept_open(), closing(workers), closing(Pictures(archive)) as pictures:
        yield Services(archive, workers, pictures)
