"""Picks an e-invoice's values out of its XML, as text, by the paths of `paths.toml`."""

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from lxml import etree

from docmind_assets.parsing.plain_text import visible

_SYNTAXES = tomllib.loads(Path(__file__).with_name("paths.toml").read_text(encoding="utf-8"))
_CREDIT_NOTE_CODES = {"81", "83", "261", "262", "296", "308", "381", "396", "420", "458", "532"}  # UNTDID 1001

Values = dict[str, str]


@dataclass(slots=True)
class InvoiceText:
    head: Values
    lists: dict[str, list[str]]
    items: list[Values]
    taxes: list[Values]
    is_credit_note: bool


def invoice_text(root: etree._Element) -> InvoiceText | None:
    """None when the XML is no e-invoice. A Peppol envelope may hold one."""
    for syntax in _SYNTAXES.values():
        for invoice in (element for element in (root, *root) if element.tag in syntax["roots"]):
            head = _values(invoice, syntax["head"])
            if "amount" in head or "payable_amount" in head:
                return InvoiceText(
                    head,
                    {name: _texts(invoice, path) for name, path in syntax["lists"].items()},
                    [_values(item, syntax["item"]) for item in _compiled(syntax["items"])(invoice)],
                    [_values(tax, syntax["tax"]) for tax in _compiled(syntax["taxes"])(invoice)],
                    invoice.tag == "CreditNote" or head.get("type_code") in _CREDIT_NOTE_CODES,
                )
    return None


@cache
def _compiled(path: str) -> etree.XPath:
    return etree.XPath(path)


def _texts(element: etree._Element, path: str) -> list[str]:
    texts = (found if isinstance(found, str) else found.text or "" for found in _compiled(path)(element))
    return [" ".join(words) for text in texts if (words := visible(text).split())]


def _values(element: etree._Element, paths: dict[str, list[str]]) -> Values:
    found = {name: next((text for path in paths[name] for text in _texts(element, path)), "") for name in paths}
    return {name: text for name, text in found.items() if text}
