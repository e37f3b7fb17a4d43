"""Letters and mail."""

from docmind_assets.extraction.candidates.reading import Reading
from docmind_assets.model.results import Extraction
from docmind_assets.model.values import FieldValue


def refine(reading: Reading, extraction: Extraction) -> None:
    """A mail's date is the day it was sent, whatever dates its text mentions."""
    current = extraction.fields.get("issue_date")
    if (sent := sent_date(reading)) and (current is None or current.provenance == "rules"):
        extraction.fields["issue_date"] = sent


def sent_date(reading: Reading) -> FieldValue | None:
    mail = reading.parsed.mail
    if not mail or not mail.sent_on:
        return None
    value = mail.sent_on.isoformat()
    evidence = next((mention.evidence for mention in reading.dates if mention.value == value), None)
    return FieldValue(value=value, confidence=0.99, evidence=evidence)
