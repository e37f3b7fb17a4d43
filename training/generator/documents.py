"""Makes one labelled document from a seed."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from random import Random
from typing import Any, Literal

from docmind_assets.model.registry import DocumentType
from training.generator.content import Content
from training.generator.kinds import bills, contracts, invoices, letters, official, receipts, statements
from training.generator.render.pdf import render_pdf
from training.generator.render.scan import render_scan
from training.generator.render.slip import render_slip, slip_lines
from training.generator.render.text import render_html, render_mail, render_text
from training.generator.writer import Writer, read_wording

FileFormat = Literal["pdf", "txt", "eml", "html", "scan"]

_TYPES: dict[DocumentType, tuple[Callable[[Writer], Content], int]] = {  # each with its share of a mixed batch
    "invoice": (invoices.write_invoice, 33),
    "receipt": (receipts.write_receipt, 14),
    "contract": (contracts.write_contract, 8),
    "tax_document": (official.write_tax_document, 7),
    "utility_bill": (bills.write_utility_bill, 8),
    "bank_statement": (statements.write_bank_statement, 6),
    "payslip": (statements.write_payslip, 6),
    "insurance_document": (official.write_insurance_document, 7),
    "generic_letter": (letters.write_letter, 11),
}
_FORMAT_SHARES: dict[FileFormat, int] = {"pdf": 80, "txt": 9, "eml": 6, "html": 5}
_MAILED_TYPES = ("invoice", "receipt", "utility_bill", "generic_letter")


@dataclass(frozen=True)
class GeneratedDocument:
    name: str
    data: bytes
    label: dict[str, Any]  # a key that `fields` lacks is not labelled; None means known to be absent


def generate(
    seed: int,
    document_type: DocumentType | None = None,
    *,
    language: str | None = None,
    file_format: FileFormat | None = None,
    issuer: int | None = None,
    schedules: int = 0,
) -> GeneratedDocument:
    """The same arguments give the same bytes; the seed chooses whatever is not given.

    Documents of one type with the same `issuer` share their sender and letterhead. Each of `schedules` makes a
    contract about two pages longer.
    """
    rng = Random(f"document {seed}")
    house = Random(f"issuer {seed if issuer is None else issuer}")
    style = Random(house.random())
    types = [name for name in _TYPES if language is None or name in read_wording(language)]
    document_type = document_type or rng.choices(types, [_TYPES[name][1] for name in types])[0]
    writer = Writer(_pick_locale(document_type, language, house), rng, house)
    write = partial(contracts.write_contract, schedules=schedules) if document_type == "contract" else None
    content = (write or _TYPES[document_type][0])(writer)
    file_format = file_format or _pick_format(document_type, content, rng)
    suffix, data = _render(content, writer, file_format, style)
    name = f"{document_type}-{seed}.{suffix}"
    label = {
        "file": name,
        "set": "generated",
        "labels": "generated",
        "language": writer.language,
        "locale": writer.locale_name,
        "document_type": document_type,
        "subtype": content.subtype,
        "scan": file_format == "scan",
        "fields": {key: v if isinstance(v, list | None) else str(v) for key, v in content.truth.items()},
    }
    return GeneratedDocument(name, data, label | ({"parties": content.parties} if content.parties else {}))


def _pick_locale(document_type: DocumentType, language: str | None, rng: Random) -> str:
    shares = {
        name: locale["share"]
        for name, locale in read_wording("locales").items()
        if name != "any" and language in (None, name[:2]) and document_type in read_wording(name[:2])
    }
    if not shares:
        raise ValueError(f"There is no wording for a {document_type} in {language!r}: choose 'en' or 'de'.")
    return str(rng.choices(list(shares), list(shares.values()))[0])


def _pick_format(document_type: DocumentType, content: Content, rng: Random) -> FileFormat:
    chosen = rng.choices(list(_FORMAT_SHARES), list(_FORMAT_SHARES.values()))[0]
    can_be_mailed = document_type in _MAILED_TYPES and not content.is_slip
    return "pdf" if chosen in ("eml", "html") and not can_be_mailed else chosen


def _render(content: Content, writer: Writer, file_format: FileFormat, style: Random) -> tuple[str, bytes]:
    if file_format == "eml":
        return "eml", render_mail(content, writer.today, style)
    if file_format == "html":
        return "html", render_html(content).encode()
    if file_format == "txt":
        return "txt", ("\n".join(slip_lines(content, style)) if content.is_slip else render_text(content)).encode()
    pdf = render_slip(content, style) if content.is_slip else render_pdf(content, writer, style)
    return render_scan(pdf, writer.rng) if file_format == "scan" else ("pdf", pdf)
