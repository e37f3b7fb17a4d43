"""Tells a credit note from an invoice, and a quote or a covering mail from what it talks about."""

import re

from docmind_assets.extraction.routing.cues import Kind, load_cues
from docmind_assets.extraction.routing.features import Observations
from docmind_assets.extraction.routing.titles import CLEAR_TITLE, Title, first_page
from docmind_assets.model.pages import ParsedDocument
from docmind_assets.model.registry import AGREEMENT_TYPES, BOOKED_TYPES, DocumentType
from docmind_assets.text.phrase_index import fold_words

# They list prices as an invoice does but ask for no payment, so they are filed as letters and never booked.
UNBILLED_SUBTYPES = frozenset({"quote", "order_confirmation", "purchase_order", "delivery_note", "proforma"})

_SIGNED_SUBTYPES: dict[DocumentType, tuple[str, ...]] = {
    "invoice": ("credit_note", "reminder"),
    "utility_bill": ("credit_note",),
    "receipt": ("payment_receipt",),
    "contract": ("nda",),
}
_LARGE_TITLE = 0.8
_MOST_WORDS_OF_A_NOTE = 350
_MOST_AMOUNTS_OF_A_NOTE = 2
_FEWEST_BOOKINGS, _ROWS_OF_A_SAMPLE = 3, 30
_BOOKING = re.compile(r'"?\d{1,4}[./-]\d\d?[./-]\d{2,4}\b.*\d[.,]\d\d\b')
_DEBIT = re.compile(r'[\s,;"][-−][$£€]?\d')
_PICTURE_SUFFIXES = (".jpg", ".jpeg", ".png", ".heic", ".webp", ".gif")


def is_covering_mail(parsed: ParsedDocument, seen: Observations) -> bool:
    """The attachment is a document of its own, so booking the mail as well would count it twice."""
    is_note = len(seen.words) <= _MOST_WORDS_OF_A_NOTE and seen.amount_count <= _MOST_AMOUNTS_OF_A_NOTE
    for name in parsed.mail.attachment_names if parsed.mail else ():
        words = fold_words(name)
        labels = _labels_of(words)
        if "sign.small_print" in labels:
            continue
        if name.casefold().endswith(_PICTURE_SUFFIXES):
            if is_note and seen.has_sign("covering_mail"):
                return True
        elif is_note or "sign.invoice" in labels or any(_is_number(word) and word in seen.words for word in words):
            return True
    return False


def is_list_of_bookings(parsed: ParsedDocument, likeliest: DocumentType, seen: Observations) -> bool:
    """A bank's export has no title, and its rows mention the invoices and the rent that they paid."""
    page = first_page(parsed)
    is_titled = any(title.strength >= CLEAR_TITLE and not _BOOKING.match(title.text) for title in seen.titles)
    if not page or likeliest == "bank_statement" or is_titled:
        return False
    rows = [" ".join(line.text for line in row) for row in page.rows[:_ROWS_OF_A_SAMPLE]]
    bookings = list(filter(_BOOKING.match, rows))
    return len(bookings) >= max(_FEWEST_BOOKINGS, 2 * len(rows) / 3) and any(map(_DEBIT.search, bookings))


def overruling_title(likeliest: DocumentType, seen: Observations) -> Title | None:
    """The heading that makes a quote, a reminder or a payment receipt of what reads like something else."""
    if not seen.titles or seen.titles[0].strength < CLEAR_TITLE or _is_till_slip(likeliest, seen):
        return None
    title = seen.titles[0]
    if title.kind.subtype in UNBILLED_SUBTYPES:
        return title if _heads_an_unbilled_paper(title, likeliest, seen) else None
    is_about_an_invoice = (
        seen.amount_count and seen.has_sign("invoice") and likeliest in (*BOOKED_TYPES, "generic_letter")
    )
    return title if is_about_an_invoice and title.kind.subtype in ("reminder", "payment_receipt") else None


def find_kind(document_type: DocumentType, seen: Observations) -> Kind:
    """A subtype comes from the strongest title of the type; wording decides only when no title rules it out."""
    if document_type == "invoice" and seen.has_sign("proforma"):
        return Kind("generic_letter", "proforma")
    families = ("invoice", document_type) if document_type == "utility_bill" else (document_type,)
    titles = [title for title in seen.titles if title.kind.document_type in families and title.strength >= CLEAR_TITLE]
    if titles and titles[0].kind.subtype:
        subtype: str | None = titles[0].kind.subtype
    elif titles and document_type == "contract" and len(words := fold_words(titles[0].text)) > 1:
        # Many contracts have a confidentiality clause; an NDA says so in its name.
        subtype = "nda" if "sign.secrecy" in _labels_of(words) else None
    elif titles and document_type == "invoice" and "generic_letter.strong" not in seen.phrases:
        subtype = None
    else:
        subtype = next(filter(seen.has_sign, _SIGNED_SUBTYPES.get(document_type, ())), None)
    # A shop thanks for a payment too; only a confirmation that names an invoice stands for spending booked already.
    if subtype == "payment_receipt" and (_is_till_slip(document_type, seen) or not seen.has_sign("invoice")):
        subtype = None
    return Kind(document_type, subtype)


def _heads_an_unbilled_paper(title: Title, likeliest: DocumentType, seen: Observations) -> bool:
    """Bills cite orders and delivery notes, so against a bill's own signs only a large heading counts."""
    rivals = (other for other in seen.titles if other.kind.document_type in BOOKED_TYPES)
    if likeliest in AGREEMENT_TYPES or any(other.strength >= title.strength for other in rivals):
        return False
    is_contested = seen.has_sign("invoiced") or likeliest in ("utility_bill", "bank_statement", "payslip")
    return not is_contested or title.kind.subtype == "proforma" or title.strength >= _LARGE_TITLE


def _is_till_slip(likeliest: DocumentType, seen: Observations) -> bool:
    return likeliest == "receipt" and bool(seen.features["shape.narrow"])


def _labels_of(words: list[str]) -> set[str]:
    return {hit.label for hit in load_cues().phrases.find(words)}


def _is_number(word: str) -> bool:
    """Long enough not to be a year or a part of a date."""
    return len(word) > 4 and not word.isalpha()
