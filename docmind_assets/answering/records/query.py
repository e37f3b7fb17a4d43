"""What a question asks of the records."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from docmind_assets.answering.records.terms import Term
from docmind_assets.archive.selection import Measure, Selection
from docmind_assets.archive.sums import Grouping

Operation = Literal["sum", "count", "list", "average", "largest", "smallest", "latest", "earliest", "lookup", "gaps"]
PICKS: tuple[Operation, ...] = ("largest", "smallest", "latest", "earliest")


@dataclass(frozen=True)
class RecordQuery:
    operation: Operation
    selection: Selection
    measure: Measure = "amount"
    by: Grouping | None = None
    limit: int = 1  # how many of the largest, latest...
    ranks_by_count: bool = False  # "who sent the most invoices"
    field: str | None = None  # of a look-up
    subjects: tuple[str, ...] = ()  # as typed; `selection.ids` holds the documents about them
    without_subjects: tuple[str, ...] = ()
    is_about_renewal: bool = False
    mentions_paying: bool = False
    is_side_assumed: bool = False  # taken to be about spending, in an archive that has income too
    is_difference: bool = False  # of income and spending


class NotUnderstood(Exception):
    """`reason` is the key of the message that asks back."""

    def __init__(self, reason: str, terms: Sequence[Term], names: Sequence[str] = ()) -> None:
        super().__init__(reason)
        self.reason = reason
        self.words = " ".join(dict.fromkeys(term.text for term in terms))
        self.names = list(names)


class NotAboutRecords(Exception):
    """The answer, if there is one, is in a document's text."""
