"""A document's own subject line, and the title and summary written from a record's final values."""

import re
import textwrap
import tomllib
from datetime import date
from decimal import Decimal
from functools import cache
from importlib.resources import files
from typing import Any

from docmind_assets.extraction.summary.subject import find_subject
from docmind_assets.model.pages import ParsedDocument
from docmind_assets.model.record import Record
from docmind_assets.model.results import Routing, Summary

_OPTIONAL_PART = re.compile(r"\[([^\]]*)\]")
_PLACEHOLDER = re.compile(r"\{(\w+)\}")
_LONGEST_TITLE = 140
_NAMED_BY_THEIR_HEADING = ("tax_document", "insurance_document", "utility_bill")

Wording = dict[str, Any]


def outline(parsed: ParsedDocument, routing: Routing) -> Summary:
    return Summary(subject=find_subject(parsed, routing))


def describe(record: Record, summary: Summary, language: str) -> tuple[str, str]:
    """The title and the summary, in `language`. What is not known is left out."""
    wording = _wordings()[language]
    values = _values(record, summary.subject, language)
    form = _form(record, wording)
    title = textwrap.shorten(_fill(form["title"], values), _LONGEST_TITLE, placeholder="…")
    sentences = (_fill(sentence, values) for sentence in form["summary"])
    return title, " ".join(sentence.removesuffix(".") + "." for sentence in sentences if sentence)


@cache
def _wordings() -> dict[str, Wording]:
    return tomllib.loads((files(__package__) / "wording.toml").read_text(encoding="utf-8"))


def _form(record: Record, wording: Wording) -> Wording:
    forms = wording["forms"]
    form: Wording = forms.get(record.document_type, forms["generic_letter"])
    is_prose = record.document_type == "generic_letter" and record.subtype in (None, "covering_mail", "cancellation")
    return forms["correspondence"] if is_prose else form


def _fill(template: str, values: dict[str, str | None]) -> str:
    """A part in square brackets is dropped when a value in it is missing."""

    def known_part(part: re.Match[str]) -> str:
        return part[1] if all(values[name] for name in _PLACEHOLDER.findall(part[1])) else ""

    return _OPTIONAL_PART.sub(known_part, template).format_map(values)


def _values(record: Record, subject: str | None, language: str) -> dict[str, str | None]:
    wording = _wordings()[language]
    name = record.correspondent_name or record.issuing_authority
    kind = _kind(record, subject, language)
    both_parties = wording["and"].join(record.parties) if len(record.parties) == 2 else None
    return {
        "kind": kind,
        "subject": subject if subject != kind else None,
        "reference": record.reference_number,
        "from_or_to": name and wording["to" if record.is_outgoing else "from"].format(name=name),
        "both_parties": both_parties,
        "one_party": None if both_parties else name,
        "holder": record.holder_name,
        "date": _date(record.issue_date, wording),
        "due": None if record.paid else _date(record.due_date, wording),
        "expiry": _date(record.expiry_date, wording),
        "notice": _date(record.notice_deadline, wording),
        "amount": _money(record.amount, record.currency, wording),
        "tax": _money(record.tax_amount or None, record.currency, wording),
    }


def _kind(record: Record, subject: str | None, language: str) -> str:
    """A contract goes by its own name; so do forms, policies and bills that are in the reader's language."""
    kinds: dict[str | None, str] = _wordings()[language]["kinds"]
    is_readable = record.language == language
    is_telling = is_readable and " " in (subject or "")
    if subject and record.document_type == "contract" and (is_telling or record.subtype not in kinds):
        return subject
    if subject and is_readable and record.document_type in _NAMED_BY_THEIR_HEADING and not record.subtype:
        return subject
    is_mail = record.document_type == "generic_letter" and record.media_type == "message/rfc822"
    return kinds.get(record.subtype) or kinds.get("mail" if is_mail else record.document_type, kinds["document"])


def _date(day: date | None, wording: Wording) -> str | None:
    if day is None:
        return None
    return str(wording["date"].format(day=day.day, month=wording["months"].split()[day.month - 1], year=day.year))


def _money(amount: Decimal | None, currency: str | None, wording: Wording) -> str | None:
    if amount is None:
        return None
    figure = f"{amount:,f}".translate(str.maketrans(",.", wording["separators"]))
    return str(wording["money"].format(figure=figure, currency=currency or "").strip())
