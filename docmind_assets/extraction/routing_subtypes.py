"""Tells a credit note from an invoice, and a quote or a covering mail from what it talks about."""

from docmind_assets.extraction.routing_cues import Kind
from docmind_assets.extraction.routing_features import Observations
from docmind_assets.extraction.routing_titles import Title
from docmind_assets.model.pages import ParsedDocument
from docmind_assets.model.registry import DocumentType

# They list prices as an invoice does but ask for no payment, so they are filed as letters and never booked.
UNBILLED_SUBTYPES = frozenset({"quote", "order_confirmation", "purchase_order", "delivery_note", "proforma"})

_BILLS = ("invoice", "receipt", "utility_bill")
_SIGNED_SUBTYPES: dict[DocumentType, tuple[str, ...]] = {
    "invoice": ("credit_note", "reminder"),
    "utility_bill": ("credit_note",),
    "receipt": ("payment_receipt",),
    "contract": ("nda",),
}
_LEAST_TITLE_STRENGTH = 0.4
_MOST_WORDS_OF_A_COVERING_MAIL = 350
_DOCUMENT_SUFFIXES = (".pdf", ".xml", ".docx", ".odt", ".tif", ".tiff", ".jpg", ".jpeg", ".png", ".heic", ".webp")
_PICTURE_SUFFIXES = _DOCUMENT_SUFFIXES[-5:]


def is_covering_mail(parsed: ParsedDocument, seen: Observations) -> bool:
    """The attachment is a document of its own, so booking the mail as well would count it twice."""
    names = [name.casefold() for name in parsed.mail.attachment_names] if parsed.mail else []
    documents = [name for name in names if name.endswith(_DOCUMENT_SUFFIXES)]
    if not documents or len(seen.words) > _MOST_WORDS_OF_A_COVERING_MAIL:
        return False
    has_only_pictures = all(name.endswith(_PICTURE_SUFFIXES) for name in documents)
    is_itemised = seen.features["shape.amounts"] > 0.4
    return "sign.covering_mail" in seen.phrases or not (has_only_pictures or is_itemised)


def overruling_title(document_type: DocumentType, seen: Observations) -> Title | None:
    """The heading that makes a quote, a reminder or a payment receipt of what reads like a bill or a letter."""
    if document_type not in (*_BILLS, "generic_letter") or not seen.titles:
        return None
    title = seen.titles[0]
    if title.strength < _LEAST_TITLE_STRENGTH:
        return None
    if title.kind.subtype in UNBILLED_SUBTYPES:
        rivals = [other for other in seen.titles if other.kind.document_type in _BILLS]
        return None if rivals and rivals[0].strength >= title.strength else title
    has_amounts = not seen.features["shape.no_amounts"]
    return title if has_amounts and title.kind.subtype in ("reminder", "payment_receipt") else None


def find_kind(document_type: DocumentType, seen: Observations) -> Kind:
    """A subtype comes from the strongest title of the type; wording decides only when no title rules it out."""
    families = ("invoice", document_type) if document_type == "utility_bill" else (document_type,)
    title = next((title for title in seen.titles if title.kind.document_type in families), None)
    is_titled = title is not None and title.strength >= _LEAST_TITLE_STRENGTH
    if title and is_titled and title.kind.subtype:
        return Kind(document_type, title.kind.subtype)
    if document_type == "invoice" and "sign.proforma" in seen.phrases:
        return Kind("generic_letter", "proforma")
    if is_titled and document_type == "invoice" and "generic_letter.strong" not in seen.phrases:
        return Kind(document_type, None)
    signed = (subtype for subtype in _SIGNED_SUBTYPES.get(document_type, ()) if f"sign.{subtype}" in seen.phrases)
    subtype = next(signed, None)
    # A shop thanks for a payment too; only a receipt that names an invoice stands for spending booked already.
    if subtype == "payment_receipt" and not _names_invoice(seen):
        subtype = None
    return Kind(document_type, subtype)


def _names_invoice(seen: Observations) -> bool:
    return not {"invoice", "rechnung", "facture", "factuur", "factura", "fattura"}.isdisjoint(seen.words)
