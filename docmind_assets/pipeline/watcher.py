"""Hears how work goes: a progress bar, or Dagster's log."""

from collections.abc import Sequence

from docmind_assets.archive.progress import Ticket


class Watcher:
    """By itself it does nothing."""

    def expects(self, document_count: int) -> None:
        """So many documents are still to be done."""

    def advanced(self, step: str) -> None:
        """The step is done with one more document."""

    def committed(self, step: str, document_count: int, failed: Sequence[Ticket]) -> None:
        """The step's results for a batch are stored."""
