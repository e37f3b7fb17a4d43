"""The database and the OCR engine as Dagster resources."""

from pathlib import Path
from typing import Literal

from dagster import ConfigurableResource, InitResourceContext
from pydantic import Field

from resources.database import Database


class DuckDbResource(ConfigurableResource[Database]):
    """The archive's DuckDB file, opened for one short piece of work at a time so that processes can share it."""

    path: str = Field(description="The file. The folder that holds it is the archive's home.")

    def create_resource(self, context: InitResourceContext) -> Database:
        return Database(Path(self.path))


class OcrResource(ConfigurableResource["OcrResource"]):
    """How scans are read, and by how many processes."""

    engine: Literal["local", "mistral"] = "local"
    workers: int | None = Field(default=None, description="Local processes; by default one for each core.")
    timeout: float = Field(default=300, description="Seconds after which a worker counts as hung.")
