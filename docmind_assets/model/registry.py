"""The document types and their fields, declared once."""

from dataclasses import dataclass, field
from typing import Literal

DocumentType = Literal[
    "invoice",
    "receipt",
    "contract",
    "tax_document",
    "utility_bill",
    "bank_statement",
    "payslip",
    "insurance_document",
    "generic_letter",
]
FieldKind = Literal["date", "money", "currency", "reference", "name"]

FIELD_KINDS: dict[str, FieldKind] = {
    "issue_date": "date",
    "due_date": "date",
    "expiry_date": "date",
    "amount": "money",
    "net_amount": "money",
    "tax_amount": "money",
    "currency": "currency",
    "reference_number": "reference",
    "holder_name": "name",
    "issuing_authority": "name",
    "correspondent_name": "name",
}


@dataclass(frozen=True)
class TypeDefinition:
    name: DocumentType
    aliases: tuple[str, ...]
    summary: str
    required_fields: tuple[str, ...]
    relevant_fields: tuple[str, ...]
    label_hints: dict[str, tuple[str, ...]] = field(default_factory=dict)


_ALWAYS = ("issue_date", "reference_number", "holder_name", "correspondent_name")
_MONEY = ("amount", "currency")
_BILLED = (*_ALWAYS, *_MONEY, "net_amount", "tax_amount")
_BOOKED = ("issue_date", "amount", "currency", "correspondent_name")

REGISTRY: dict[DocumentType, TypeDefinition] = {
    definition.name: definition
    for definition in (
        TypeDefinition(
            "invoice",
            ("bill", "credit note", "rechnung"),
            "A request to pay for goods or services; also a credit note or a payment reminder.",
            _BOOKED,
            (*_BILLED, "due_date"),
        ),
        TypeDefinition(
            "receipt",
            ("till receipt", "quittung", "kassenbon"),
            "Proof that a purchase was paid.",
            _BOOKED,
            _BILLED,
        ),
        TypeDefinition(
            "contract",
            ("agreement", "nda", "vertrag"),
            "An agreement between parties.",
            ("correspondent_name",),
            (*_ALWAYS, "expiry_date"),
        ),
        TypeDefinition(
            "tax_document",
            ("tax", "tax form", "steuerbescheid"),
            "A tax assessment, return, certificate or form.",
            ("correspondent_name",),
            (*_ALWAYS, *_MONEY, "due_date", "issuing_authority"),
        ),
        TypeDefinition(
            "utility_bill",
            ("utility", "stromrechnung"),
            "A bill for electricity, gas, water, phone or internet.",
            _BOOKED,
            (*_BILLED, "due_date"),
        ),
        TypeDefinition(
            "bank_statement",
            ("statement", "kontoauszug"),
            "The transactions and balances of an account over a period.",
            _BOOKED,
            (*_ALWAYS, *_MONEY),
        ),
        TypeDefinition(
            "payslip",
            ("pay stub", "gehaltsabrechnung"),
            "An employee's earnings, deductions and net pay for a period.",
            _BOOKED,
            (*_ALWAYS, *_MONEY),
        ),
        TypeDefinition(
            "insurance_document",
            ("insurance", "policy", "versicherungsschein"),
            "An insurance policy, schedule or certificate.",
            ("correspondent_name",),
            (*_ALWAYS, *_MONEY, "due_date", "expiry_date"),
        ),
        TypeDefinition(
            "generic_letter",
            ("letter", "mail", "brief"),
            "Correspondence, and anything that is none of the other types.",
            (),
            (*_ALWAYS, "issuing_authority"),
        ),
    )
}


def find_type(name: str) -> DocumentType | None:
    """The type with this name or alias, however it is cased or spaced."""
    wanted = " ".join(name.casefold().replace("_", " ").replace("-", " ").split())
    for definition in REGISTRY.values():
        if wanted == definition.name.replace("_", " ") or wanted in definition.aliases:
            return definition.name
    return None
