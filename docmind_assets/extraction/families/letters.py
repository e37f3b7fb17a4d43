"""Letters and mail."""

from docmind_assets.extraction.candidates.reading import Reading
from docmind_assets.extraction.families.common import sent_date
from docmind_assets.model.results import Extraction


def refine(reading: Reading, extraction: Extraction) -> None:
    """A mail's date is the day it was sent, whatever dates its text mentions."""
    current = extraction.fields.get("issue_date")
    if (sent := sent_date(reading)) and (current is None or current.provenance == "rules"):
        extraction.fields["issue_date"] = sent
