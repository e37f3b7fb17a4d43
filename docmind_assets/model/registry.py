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
LabelHints = dict[str, tuple[str, ...]]

BILL_TYPES = ("invoice", "utility_bill")  # these ask for a payment
BOOKED_TYPES = ("invoice", "receipt", "utility_bill")  # these count as spending or income
AGREEMENT_TYPES = ("contract", "insurance_document")  # these have a term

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
    # For each field, what the labels of its value may mean; extraction/candidates/roles.toml defines these roles.
    label_hints: LabelHints = field(default_factory=dict)


_ALWAYS = ("issue_date", "reference_number", "holder_name", "correspondent_name")
_MONEY = ("amount", "currency")
_BILLED = (*_ALWAYS, *_MONEY, "net_amount", "tax_amount")
_BOOKED = ("issue_date", "amount", "currency", "correspondent_name")

_DATED = ("document_date", "date", "dated", "heading", "print_date")
_DUE = ("due_date", "until", "payment", "payment_date")
_TOTALS = ("grand_total", "total", "gross", "rounded_total", "amount_due", "outstanding", "amount")
_ALMOST_TOTALS = ("total_paid", "partial_total", "net", "subtotal", "paid", "balance")
_OWN_NUMBER = ("document_number", "case_number", "reference", "number")
_INVOICE_HINTS: LabelHints = {
    "issue_date": ("invoice_date", "credit_note_date", *_DATED, "order_date", "payment_date"),
    "due_date": (*_DUE, "pay_date", "expiry_date"),
    "amount": (*_TOTALS, *_ALMOST_TOTALS, "new_charges", "credit", "closing_balance", "net_pay"),
    "reference_number": (
        "invoice_number",
        "invoice",
        "credit_note_number",
        "receipt_number",
        *_OWN_NUMBER,
        "order_number",
    ),
}

REGISTRY: dict[DocumentType, TypeDefinition] = {
    definition.name: definition
    for definition in (
        TypeDefinition(
            "invoice",
            ("bill", "credit note", "rechnung"),
            "A request to pay for goods or services; also a credit note or a payment reminder.",
            _BOOKED,
            (*_BILLED, "due_date"),
            _INVOICE_HINTS,
        ),
        TypeDefinition(
            "receipt",
            ("till receipt", "quittung", "kassenbon"),
            "Proof that a purchase was paid.",
            _BOOKED,
            _BILLED,
            {
                "issue_date": ("invoice_date", *_DATED, "order_date", "payment_date"),
                "amount": (*_TOTALS, *_ALMOST_TOTALS, "card", "cash", "payment"),
                "reference_number": (
                    "receipt_number",
                    "receipt",
                    "invoice_number",
                    "invoice",
                    *_OWN_NUMBER,
                    "transaction_number",
                    "order_number",
                ),
            },
        ),
        TypeDefinition(
            "contract",
            ("agreement", "nda", "vertrag"),
            "An agreement between parties.",
            ("correspondent_name",),
            (*_ALWAYS, "expiry_date"),
            {
                "reference_number": ("contract_number", "case_number", "customer_number", "member_number"),
            },
        ),
        TypeDefinition(
            "tax_document",
            ("tax", "tax form", "steuerbescheid"),
            "A tax assessment, return, certificate or form.",
            ("correspondent_name",),
            (*_ALWAYS, *_MONEY, "due_date", "issuing_authority"),
            {
                "issue_date": _DATED,
                "due_date": _DUE,
                "amount": ("tax_due", "amount_due", "outstanding", "credit", "payment", "grand_total", "total"),
                "reference_number": (
                    "tax_number",
                    "personal_id",
                    "case_number",
                    "document_number",
                    "reference",
                    "account_number",
                ),
            },
        ),
        TypeDefinition(
            "utility_bill",
            ("utility", "stromrechnung"),
            "A bill for electricity, gas, water, phone or internet.",
            _BOOKED,
            (*_BILLED, "due_date"),
            {
                **_INVOICE_HINTS,
                "reference_number": (
                    "invoice_number",
                    "invoice",
                    "account_number",
                    "contract_number",
                    "customer_number",
                    *_OWN_NUMBER,
                ),
            },
        ),
        TypeDefinition(
            "bank_statement",
            ("statement", "kontoauszug"),
            "The transactions and balances of an account over a period.",
            _BOOKED,
            (*_ALWAYS, *_MONEY, "due_date"),
            {
                "issue_date": (*_DATED, "period_end", "until"),
                "due_date": ("due_date",),
                "amount": ("closing_balance", "balance", "outstanding", "amount_due", "total"),
                "reference_number": ("account_number", "member_number", "customer_number", "statement_number"),
            },
        ),
        TypeDefinition(
            "payslip",
            ("pay stub", "gehaltsabrechnung"),
            "An employee's earnings, deductions and net pay for a period.",
            _BOOKED,
            (*_ALWAYS, *_MONEY),
            {
                "issue_date": ("pay_date", "payment_date", "payment", *_DATED, "period_end"),
                "amount": ("net_pay", "take_home", "net", "amount_due", "paid", "total_paid", "payment", "amount"),
                "reference_number": ("employee_number", "transaction_number", "document_number", "reference"),
            },
        ),
        TypeDefinition(
            "insurance_document",
            ("insurance", "policy", "versicherungsschein"),
            "An insurance policy, schedule or certificate.",
            ("correspondent_name",),
            (*_ALWAYS, *_MONEY, "due_date", "expiry_date"),
            {
                "issue_date": (*_DATED, "invoice_date"),
                "due_date": ("due_date",),
                "expiry_date": ("expiry_date", "period_end", "until"),
                "amount": ("total_premium", "premium", "amount_due", "grand_total", "gross", "total", "annual"),
                "reference_number": ("policy_number", "contract_number", "member_number", *_OWN_NUMBER),
            },
        ),
        TypeDefinition(
            "generic_letter",
            ("letter", "mail", "brief"),
            "Correspondence, and anything that is none of the other types.",
            (),
            (*_ALWAYS, "issuing_authority"),
            {
                "issue_date": (*_DATED, "order_date"),
                "reference_number": (
                    "case_number",
                    "reference",
                    "document_number",
                    "customer_number",
                    "member_number",
                    "contract_number",
                    "account_number",
                    "order_number",
                ),
            },
        ),
    )
}

# These cite an invoice, whose date (and for a credit note, whose number) is not their own.
_SUBTYPE_HINTS: dict[str, LabelHints] = {
    "credit_note": {
        "issue_date": ("credit_note_date", *_DATED, "invoice_date"),
        "reference_number": ("credit_note_number", *_OWN_NUMBER, "invoice_number"),
    },
    "reminder": {
        "issue_date": ("reminder_date", *_DATED),
        "reference_number": ("invoice_number", "invoice", "original_invoice", *_OWN_NUMBER),
    },
}


def label_hints(document_type: DocumentType, subtype: str | None) -> LabelHints:
    return REGISTRY[document_type].label_hints | _SUBTYPE_HINTS.get(subtype or "", {})


def find_type(name: str) -> DocumentType | None:
    """The type with this name or alias, however it is cased or spaced."""
    wanted = " ".join(name.casefold().replace("_", " ").replace("-", " ").split())
    for definition in REGISTRY.values():
        if wanted == definition.name.replace("_", " ") or wanted in definition.aliases:
            return definition.name
    return None
