"""Till slips, online receipts, and confirmations that an invoice was paid."""

from decimal import Decimal

from training.generator.content import Block, Content, Facts, Pair, Paragraph, Totals
from training.generator.kinds.invoices import open_business_paper
from training.generator.kinds.items import Item, Sums, add_up, item_table, pick_items, sum_rows, totals_by_rate
from training.generator.writer import Writer, cents


def write_receipt(w: Writer) -> Content:
    if w.chance(0.75):
        return _till_slip(w)
    is_for_invoice = w.chance(0.35)
    content, items = open_business_paper(w, "payment_receipt" if is_for_invoice else "receipt")
    content.facts.append(w.pair("receipt.method", w.code(w.entry("receipt.cards"))))
    content.recipient_label = ""
    sums = add_up(items)
    content.truth |= {"amount": sums.total, "currency": w.currency, "due_date": None}
    if is_for_invoice:
        content.subtype = "payment_receipt"
        content.blocks.append(w.paragraph("payment_receipt.opening", total=w.money(sums.total)))
    else:
        content.blocks += [item_table(w, items), Totals(sum_rows(w, sums, "receipt.paid"))]
        content.truth |= sums.truth(w)
    return content


def _till_slip(w: Writer) -> Content:
    shop = w.house.choice(w.wording["shops"])
    sender = w.issuer(shop["name"])
    items = pick_items(w, shop | {"quantities": [1, 1, 1, 1, 2, 3]}, w.rng.randint(1, 9))
    sums = _sums_included_in(items) if w.locale["has_vat"] else add_up(items)
    shows_currency = w.chance(0.6)
    facts = [(w.dated(w.today), f"{w.rng.randint(7, 21):02}:{w.rng.randrange(60):02}")]
    facts += w.some([w.pair("receipt.number", w.code("^###|00^###|##-^####")), _staff(w)], 0.6)
    blocks: list[Block] = [
        Facts([row for item in items for row in _item_rows(w, item)]),
        Totals(_slip_totals(w, sums, w.money(sums.total) if shows_currency else w.figure(sums.total))),
        w.paragraph("receipt.closing"),
    ]
    if w.chance(0.3):
        blocks.append(w.paragraph("receipt.returns", later=w.dated(w.day(14, 30))))
    if w.chance(0.4):
        blocks.insert(2, Facts(facts))
        facts = []
    blocks.insert(0, Paragraph(f"{w.local('tax_id_label')} {w.tax_id()}" if w.chance(0.5) else f"www.{sender.domain}"))
    truth = sums.truth(w) | {"issue_date": w.today, "due_date": None, "correspondent_name": sender.name}
    if not shows_currency:
        del truth["currency"]
    return Content(w.say("receipt.slip_title"), sender, None, facts, blocks, truth, is_slip=True)


def _staff(w: Writer) -> Pair:
    return w.pair("receipt.staff", w.rng.choice([w.local("first_names"), w.code("0^")]))


def _sums_included_in(items: list[Item]) -> Sums:
    taxes = {rate: cents(gross * rate / (100 + rate)) for rate, gross in totals_by_rate(items).items()}
    return Sums(add_up(items).net - sum(taxes.values()), taxes)


def _item_rows(w: Writer, item: Item) -> list[Pair]:
    if item.quantity == 1:
        return [(item.name, w.figure(item.total))]
    return [(item.name, ""), (f"  {item.quantity} x {w.figure(item.price)}", w.figure(item.total))]


def _slip_totals(w: Writer, sums: Sums, total: str) -> list[Pair]:
    split = [w.pair("items.net", w.figure(sums.net))]
    split += [w.pair("receipt.tax", w.figure(tax), rate=w.percent(rate)) for rate, tax in sums.taxes.items()]
    paid = [w.pair("receipt.total", total)]
    if w.chance(0.5):
        note = w.rng.choice([5, 10, 20, 50, 100])
        given = Decimal((sums.total // note + 1) * note)
        paid += [w.pair("receipt.cash", w.figure(given)), w.pair("receipt.change", w.figure(given - sums.total))]
    else:
        paid += [(w.code(w.entry("receipt.cards")), w.figure(sums.total)), w.pair("receipt.approval", w.code("######"))]
    return paid + split if w.locale["has_vat"] else split + paid
