"""What speaks for and against a name being the issuer's or the addressee's."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, islice

from docmind_assets.extraction.names.candidates import (
    NameCandidate,
    find_candidates,
    find_spelled_domains,
    is_firm,
    is_related,
)
from docmind_assets.extraction.names.sheet import Cell, Sheet, is_address
from docmind_assets.extraction.names.stretches import has_legal_form
from docmind_assets.extraction.names.vocabulary import is_word_of, leading_phrase, words
from docmind_assets.model.pages import MailHeaders
from docmind_assets.model.registry import DocumentType
from docmind_assets.text.names import is_own_name, name_key, name_words, plain_words

_DOMAIN = re.compile(r"(?:@|www\.|://)(?:www\.)?([\w.-]{3,60})\.[a-z]{2,}|\b([\w-]{3,40})\.com\b", re.IGNORECASE)
_REGISTRATION = re.compile(r"\(.{0,16}\d{5,}.{0,4}\)|\d{5,}-[A-Z]\b")
_PLACE_AND_DATE = re.compile(r"[^\d,]{3,30}, (?:\w+ )?\d\d?[./ ].{2,12}\d\d")
_INNER_FORMS = frozenset({"ag", "gmbh", "ltd", "inc", "llc", "sdn", "eg"})  # no word of any language
_MOST_SPELLED = 3
# The features whose meaning depends on the type of document.
_BY_TYPE = frozenset(
    {
        "first",
        "person",
        "legal_form",
        "address_below",
        "header",
        "footer",
        "titled",
        "second_addressed",
        "before_any_address",
        "body",
    }
)


@dataclass(slots=True)
class Described:
    name: NameCandidate
    key: str
    features: list[str]


class Context:
    """What the document as a whole says about its names."""

    def __init__(self, sheets: list[Sheet], mail: MailHeaders | None, own_names: Sequence[str]) -> None:
        cells = [cell for sheet in sheets for cell in sheet.cells]
        text = "\n".join(cell.line.text for cell in cells if "." in cell.line.text)
        self.domains = {"".join(plain_words(found[1] or found[2])) for found in _DOMAIN.finditer(text)}
        self.word_counts = Counter(chain.from_iterable(cell.words for cell in cells))
        greetings = words("salutation")
        self.greeted = {
            word for cell in cells if cell.words and cell.words[0] in greetings for word in _greeted_words(cell)
        }
        self.own_names = own_names
        self.sender = name_key(mail.sender_name or "") if mail else ""
        self.recipient = name_key(mail.recipient_name or "") if mail else ""


def describe_names(
    sheets: list[Sheet], mail: MailHeaders | None, document_type: DocumentType, own_names: Sequence[str]
) -> list[Described]:
    """The candidates of the first sheet, and the firms named on the others."""
    context = Context(sheets, mail, own_names)
    described = [
        Described(
            name,
            name_key(name.text),
            [*_wording(name, document_type), *_place(name), *_surroundings(name, document_type)],
        )
        for sheet in sheets
        for name in _candidates(sheet, context, is_first=sheet is sheets[0])
    ]
    if _is_forwarded(mail, described):
        described = [one for one in described if one.key != context.sender]
    _add_comparisons(described, sheets)
    for one in described:
        one.features += _echoes(one, context)
        one.features += [f"{document_type}:{feature}" for feature in one.features if feature in _BY_TYPE]
    return described


def _is_forwarded(mail: MailHeaders | None, described: list[Described]) -> bool:
    """Then the "From:" in its text names the issuer, and its own sender only passed it on."""
    subject = plain_words(mail.subject or "") if mail else []
    is_marked = bool(subject) and subject[0] in words("forwarded")
    return is_marked and any(one.name.label == "issuer_label" for one in described)


def _candidates(sheet: Sheet, context: Context, is_first: bool) -> list[NameCandidate]:
    names = [
        name
        for name in find_candidates(sheet)
        if is_first or name.label in ("lead_in", "holder_label") or has_legal_form(name.words)
    ]
    firms = {name.words[0] for name in names if name.start == 0 and _is_full_name(name)}
    spelled = (name for name in find_spelled_domains(sheet, context.domains) if name.words[0] not in firms)
    return names + [name for name in islice(spelled, _MOST_SPELLED) if not _ends_one_of(name, names)]


def _ends_one_of(part: NameCandidate, names: list[NameCandidate]) -> bool:
    """The surname in a letterhead, which a freelancer's web address often spells."""
    return any(name.cell is part.cell and name.end == part.end and _is_full_name(name) for name in names)


def _is_full_name(name: NameCandidate) -> bool:
    return is_firm(name.words) or (name.cell.index < 3 and words("form").isdisjoint(name.words) and len(name.words) < 6)


def _greeted_words(cell: Cell) -> list[str]:
    count = leading_phrase("salutation", cell.words)
    greeted = cell.words[count : count + 4] if count else []
    return [word for word in greeted if word not in name_words("titles") and word not in words("form")]


def _wording(name: NameCandidate, document_type: DocumentType) -> list[str]:
    cell = name.cell
    if cell.is_logo and not name.next_cell:
        return ["logo"]
    features = _spelling(name.text, document_type)
    if name.label == "bystander_label":  # a contact person is a person, and that says nothing
        features = [feature for feature in features if feature not in ("person", "titled")]
    if "prose" in features and len(name.words) < 5 and cell.below and cell.below.is_address:  # "La petite boutique"
        features = [feature for feature in features if feature != "prose"]
    if name.next_cell:
        features = [*features, "maybe_two_lines" if name.is_guess else "two_lines"]
    return [*features, "unsure_reading"] if cell.line.confidence < 0.85 else features


@lru_cache(maxsize=4096)
def _spelling(text: str, document_type: DocumentType) -> list[str]:
    plain, tokens = plain_words(text), text.split()
    form_words = sum(is_word_of("form", word) and word not in words("particle") for word in plain)
    is_company = has_legal_form(plain) and not (len(tokens[-1]) == 2 and tokens[-1].islower())  # "known as"
    is_business = any(is_word_of("business", word) for word in plain)
    is_registered = is_company or not _INNER_FORMS.isdisjoint(plain[1:])
    lower_case = sum(token.islower() and token not in words("particle") for token in tokens)
    flags = {
        "legal_form": is_company,
        "business": is_business,
        "fits_type": not words(document_type).isdisjoint(plain),
        "authority": not words("authority").isdisjoint(plain),
        "bank": document_type != "bank_statement" and not words("bank_statement").isdisjoint(plain),
        "person": not is_company and 1 < len(plain) < 6 and not words("given_name").isdisjoint(plain),
        "titled": plain[0] in name_words("titles") and not is_registered,
        "courtesy": plain[0] in words("courtesy") and not is_registered,
        "one_word": len(plain) == 1,
        "tiny": len(text) < 4,
        "long": len(plain) > 5 and not is_company,
        "form_word": form_words > 0 and not is_registered,
        "mostly_form_words": form_words * 2 >= len(plain) and not is_registered,
        "lower_case": lower_case > 0 and not is_company,
        "prose": lower_case > 1,
        "digits": any(not word.isalpha() for word in plain),
        "street_word": not is_company and is_word_of("street", plain[-1]),
        "greeting": bool(leading_phrase("salutation", plain)) or not words("closing").isdisjoint(plain),
        "web_address": plain[-1] in ("com", "de", "net", "org"),
        "inner_legal_form": is_registered and not is_company,
        "only_a_trade": all(_is_trade(word) for word in plain),
    }
    return [feature for feature, holds in flags.items() if holds]


def _is_trade(word: str) -> bool:
    return len(word) == 1 or word in name_words("legal_forms") or word in words("business")


def _place(name: NameCandidate) -> Iterator[str]:
    line, sheet = name.cell.line, name.cell.sheet
    depth = (line.box[1] - sheet.top) / (sheet.page.height or 1)
    size = line.size / (sheet.usual_size or 1)
    is_footer = line.box[1] > 0.85 * sheet.page.height or len(sheet.cells) - name.cell.index < 4
    flags = {
        "header": depth < 0.07,
        "upper": depth < 0.3,
        "body": depth >= 0.4 and not is_footer,
        "footer": is_footer and depth >= 0.07,
        "before_any_address": name.cell.index < sheet.first_address,
        "among_amounts": name.cell.index > sheet.first_amount and not is_footer,
        "right": line.box[0] > 0.5 * sheet.page.width,
        "large": size > 1.2,
        "huge": size > 1.6,
        "small": size < 0.85,
        "bold": line.is_bold,
    }
    return (feature for feature, holds in flags.items() if holds)


def _surroundings(name: NameCandidate, document_type: DocumentType) -> Iterator[str]:
    cell, rest = name.cell, name.rest
    above = cell.above
    block = (name.next_cell or cell).block_below(5)
    yield from _label_of_type(name, document_type) or _label_features(name)
    address_at = next((at for at, other in enumerate(block[:3]) if other.is_address), None)
    rest_words = plain_words(rest) if rest else []
    has_own_address = len(rest_words) > 2 and is_address(rest, rest_words)
    flags = {
        "address_beside": has_own_address,
        "in_address": cell.is_address and not has_own_address,
        "more_on_line": len(rest) > 1 and not has_own_address,
        "address_below": address_at is not None and not has_own_address,
        "address_next": address_at == 0 and not has_own_address,
        "contact_below": any(other.is_contact for other in block),
        "registration": bool(_REGISTRATION.search(rest + " " + (block[0].line.text if block else ""))),
        "under_title": above is not None and _is_title(above),
        "under_address": above is not None and above.is_address and cell.gap_to(above) < 0.7,
        "beside_amount": cell.line.row in cell.sheet.rows_with_amounts,
        "over_attention": bool(block and leading_phrase("attention", block[0].words)) and not cell.is_address,
        "signed": _is_under_closing(cell),
    }
    yield from (feature for feature, holds in flags.items() if holds)


def _label_of_type(name: NameCandidate, document_type: DocumentType) -> list[str]:
    """Labels that mean the other side on one type of document."""
    labelling = name.cell if name.label else name.cell.left
    if labelling is None:
        return []
    if document_type == "receipt" and leading_phrase("payer_label", labelling.words):
        return ["payer"]
    if document_type == "invoice" and leading_phrase("account_owner", labelling.words):
        return ["account_owner"]
    return []


def _label_features(name: NameCandidate) -> list[str]:
    cell, left, above = name.cell, name.cell.left, name.cell.above
    if name.label == "bystander_label" and _is_sole_addressee(cell):
        return ["inline_name_label"]
    near = (("inline", name.label, cell), ("left", left and left.label, left), ("above", above and above.label, above))
    for place, kind, labelling in near:
        if kind == "name_label" and labelling and (heading := labelling.heading_label()):
            return [f"above_{heading}"]
        if kind:
            return [f"{place}_{kind}"]
    if left and (left.line.text.endswith(":") or cell.line.text[0] == ":" or words("form").issuperset(left.words)):
        return ["left_other_label"]
    heading = cell.heading_label()
    return [f"further_above_{heading}"] if heading else []


def _is_sole_addressee(cell: Cell) -> bool:
    heads_block = cell.above is None or cell.gap_to(cell.above) > 0.8
    return heads_block and bool(leading_phrase("attention", cell.words) and cell.below and cell.below.is_address)


def _is_title(cell: Cell) -> bool:
    return bool(cell.words) and name_words("titles").issuperset(cell.words) and not cell.is_logo


def _is_under_closing(cell: Cell) -> bool:
    earlier = cell.sheet.cells[max(0, cell.index - 4) : cell.index]
    is_last = cell is cell.sheet.cells[-1]
    return any(map(_is_closing, earlier)) or bool(
        is_last and earlier and _PLACE_AND_DATE.fullmatch(earlier[-1].line.text)
    )


def _is_closing(cell: Cell) -> bool:
    is_sign_off = cell.line.text.endswith(",") and bool(cell.words) and words("sign_off").issuperset(cell.words)
    return is_sign_off or not words("closing").isdisjoint(cell.words)


def _add_comparisons(described: list[Described], sheets: list[Sheet]) -> None:
    """Features that a name has only beside the others: being the first, the largest, under another."""
    by_cell = {id(one.name.cell): one for one in described if not one.name.label and not one.name.is_guess}
    counts = Counter(one.key for one in described)
    plausible = [
        one
        for one in described
        if {"mostly_form_words", "prose", "tiny", "inline_domain", "maybe_two_lines"}.isdisjoint(one.features)
    ]
    for one in described:
        cell = one.name.cell
        upper = by_cell.get(id(cell.above))
        if upper and "address_beside" in upper.features:
            one.features.append("under_return_address")
        elif upper and cell.gap_to(upper.name.cell) < 0.8 and "mostly_form_words" not in upper.features:
            one.features.append("under_name")
        if one.name.is_guess and one.name.next_cell and (lower := by_cell.get(id(one.name.next_cell))):
            one.features += ["completes_a_trade"] * ("only_a_trade" in lower.features)
        if counts[one.key] > 1:
            one.features.append("repeated")
        if cell.sheet is not sheets[0]:
            one.features.append("later_page")
    addressed = [one for one in plausible if "address_below" in one.features and "under_name" not in one.features]
    firms = [one for one in plausible if "legal_form" in one.features]
    largest = sorted(plausible, key=lambda one: -one.name.cell.line.size)
    imprint = [
        one
        for one in firms
        if "footer" in one.features and not {"address_below", "address_beside"}.isdisjoint(one.features)
    ]
    if len(addressed_above := [one for one in addressed if "upper" in one.features]) == 1:
        addressed_above[0].features.append("only_address_above")
    for one in described if imprint else ():
        one.features.append("in_imprint" if is_related(one.key, imprint[0].key) else "not_in_imprint")
    for ranked, names in (
        (plausible, ("first", "second")),
        (addressed, ("first_addressed", "second_addressed")),
        (firms, ("first_firm",)),
        ([one for one in largest[:1] if "large" in one.features], ("largest",)),
    ):
        for one, feature in zip(ranked, names, strict=False):
            one.features.append(feature)


def _echoes(one: Described, context: Context) -> list[str]:
    """Other places in the document that point at this name."""
    key_words = one.key.split()
    compact, lead = "".join(key_words), key_words[0]
    is_distinctive = len(lead) > 3 and not is_word_of("form", lead)
    flags = {
        "is_domain": any(compact == domain for domain in context.domains),
        "in_domain": any((is_distinctive and lead in domain) or domain in compact for domain in context.domains),
        "often_named": is_distinctive and context.word_counts[lead] > 2,
        "greeted": "greeting" not in one.features and not context.greeted.isdisjoint(key_words),
        "own": bool(context.own_names) and is_own_name(one.name.text, context.own_names),
        "mail_sender": one.key == context.sender,
        "mail_recipient": one.key == context.recipient,
    }
    return [feature for feature, holds in flags.items() if holds]
