"""Invoices, credit notes and reminders, and the quotes and delivery notes that look like them."""

from datetime import timedelta
from decimal import Decimal

from training.generator.content import Block, Content, Pair, Table, Totals
from training.generator.kinds.items import Item, Sums, add_up, item_table, pick_items, sum_rows
from training.generator.writer import Writer, cents

UNBILLED = ("quote", "order_confirmation", "delivery_note", "proforma")


def write_invoice(w: Writer) -> Content:
    subtype = w.rng.choices([None, "credit_note", "reminder"], [84, 9, 7])[0]
    content, items = open_business_paper(w, subtype or "invoice")
    content.subtype = subtype
    {None: _bill, "credit_note": _credit, "reminder": _remind}[subtype](w, content, items)
    return content


def write_unbilled(w: Writer, subtype: str) -> Content:
    content, items = open_business_paper(w, subtype)
    content.subtype = subtype
    has_prices = subtype != "delivery_note"
    content.blocks += [w.paragraph(f"{subtype}.opening"), item_table(w, items, has_prices=has_prices)]
    if has_prices:
        content.blocks.append(Totals(sum_rows(w, add_up(items), "items.total")))
    content.blocks.append(w.paragraph(f"{subtype}.closing", later=w.dated(w.day(7, 40))))
    return content


def open_business_paper(w: Writer, section: str) -> tuple[Content, list[Item]]:
    """The parties, title, number and date, among the other numbers and dates that such papers carry."""
    trade = w.house.choice(w.wording["trades"])
    sender, recipient, number = w.issuer(trade["name"]), w.customer(), w.reference()
    content = Content(w.say(f"{section}.title"), sender, recipient, [], [], {}, footer=w.footer(sender))
    content.recipient_label = w.say("invoice.recipient")
    w.values |= {"number": number, "sender": sender.name, "recipient": recipient.name, "other": w.reference()}
    w.values["earlier"] = w.dated(w.day(-60, -20))
    if w.chance(0.25):
        content.title = w.say("common.numbered_title", title=content.title)
    else:
        content.facts.append(w.pair(f"{section}.number", number))
    if w.chance(0.12):
        content.dateline = w.say("common.dateline", date=w.dated(w.today))
    else:
        content.facts.append(w.pair("invoice.date" if section == "invoice" else "common.date", w.dated(w.today)))
    for distractor in w.some(_distractors(w), 0.28):
        content.facts.insert(w.rng.randint(0, len(content.facts)), distractor)
    content.truth = {
        "issue_date": w.today,
        "reference_number": number,
        "holder_name": recipient.name,
        "correspondent_name": sender.name,
    }
    count = w.rng.randint(24, 45) if w.chance(0.05) else w.rng.choice([1, 1, 2, 2, 3, 4, 5, 7])
    return content, pick_items(w, trade, count, is_taxed=w.chance(0.87))


def _distractors(w: Writer) -> list[Pair]:
    return [
        w.pair("common.customer_number", w.reference("customer_numbers")),
        w.pair("invoice.order_number", w.reference("order_numbers")),
        w.pair("invoice.order_date", w.dated(w.day(-30, -5))),
        w.pair("invoice.delivery_date", w.dated(w.day(-4, 0))),
        w.pair("invoice.service_period", w.period(w.day(-45, -28), w.day(-14, -1))),
        w.pair("common.contact", w.person().name),
    ]


def _bill(w: Writer, content: Content, items: list[Item]) -> None:
    if w.chance(0.2):
        items.append(Item(w.say("items.shipping"), 1, w.amount(3, 25), items[0].tax_rate))
    if w.chance(0.12):
        items.append(Item(w.say("items.discount"), 1, -cents(items[0].total / 10), items[0].tax_rate))
    sums = add_up(items)
    totals = Totals(sum_rows(w, sums, "invoice.total"))
    totals.main_row = len(totals.rows) - 1
    if w.chance(0.4):
        content.blocks.append(w.paragraph("invoice.opening"))
    content.blocks += [item_table(w, items), totals]
    if not sums.taxes:
        content.blocks.append(w.paragraph("invoice.untaxed"))
    content.truth |= sums.truth(w) | {"due_date": None}
    if w.chance(0.13):
        totals.rows += [w.pair("invoice.paid", w.price(sums.total)), w.pair("invoice.balance", w.price(Decimal(0)))]
        content.blocks.append(w.paragraph("invoice.paid_note", date=w.dated(w.today)))
    else:
        content.blocks += _ask_for_payment(w, content, sums)
    if w.chance(0.6):
        content.blocks.append(w.paragraph("invoice.closing"))


def _ask_for_payment(w: Writer, content: Content, sums: Sums) -> list[Block]:
    days = w.rng.choice([7, 10, 14, 14, 21, 30, 30, 30, 45, 60])
    due = w.today + timedelta(days)
    w.values |= {"days": days, "due": w.dated(due), "total": w.money(sums.total)}
    way = w.rng.choices(["label", "due_sentence", "terms", "early_discount", "silent"], [45, 18, 20, 7, 10])[0]
    if way == "silent":
        return []
    content.truth["due_date"] = due
    if way == "label":
        content.facts.append(w.pair("common.due", w.dated(due)))
        return []
    reduced = w.money(cents(sums.total * Decimal("0.98")))
    return [w.paragraph(f"invoice.{way}", early=w.dated(w.day(3, 6)), reduced=reduced)]


def _credit(w: Writer, content: Content, items: list[Item]) -> None:
    sign = w.rng.choice([1, -1])
    items = items[:3]
    sums = add_up(items)
    content.blocks += [
        w.paragraph("credit_note.opening"),
        item_table(w, [item._replace(price=sign * item.price) for item in items]),
        Totals(sum_rows(w, sums, "credit_note.total", sign)),
        w.paragraph("credit_note.closing"),
    ]
    content.truth |= sums.truth(w, -1) | {"due_date": None}


def _remind(w: Writer, content: Content, items: list[Item]) -> None:
    owed, fee, due = add_up(items).total, w.rng.choice([Decimal(0), Decimal(5)]), w.day(7, 14)
    row = [str(w.values["other"]), str(w.values["earlier"]), w.dated(w.day(-19, -5)), w.price(owed)]
    fees = [w.pair("reminder.fee", w.price(fee))] if fee else []
    content.blocks += [
        w.paragraph("reminder.opening"),
        Table(w.columns("invoice.number", "invoice.date", "common.due", "items.line_total"), [row]),
        Totals([*fees, w.pair("reminder.total", w.money(owed + fee))]),
        w.paragraph("reminder.closing", due=w.dated(due)),
    ]
    references = [str(w.values["other"]), str(w.values["number"])]
    content.truth |= {"amount": owed + fee, "currency": w.currency, "due_date": due, "reference_number": references}
