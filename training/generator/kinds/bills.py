"""Bills for electricity, gas, water and telephone."""

from decimal import Decimal
from typing import Any

from training.generator.content import Block, Content, Facts, Table, Totals
from training.generator.kinds.items import Item, add_up, sum_rows
from training.generator.writer import Writer, alternatives, cents


def write_utility_bill(w: Writer) -> Content:
    service = w.house.choice(w.entry("utility_bill.services"))
    sender, recipient = w.issuer(service["name"]), w.person()
    number, account, due = w.reference(), w.reference("customer_numbers"), w.day(10, 30)
    facts = [w.pair("utility_bill.account", account), w.pair("utility_bill.date", w.dated(w.today))]
    facts += [w.pair("invoice.number", number), w.pair("utility_bill.period", w.period(w.day(-95, -33), w.day(-6, -1)))]
    w.rng.shuffle(facts)
    blocks, items = _usage(w, service)
    sums = add_up(items)
    blocks += [
        Table(w.columns("items.description", "items.line_total"), [[item.name, w.price(item.total)] for item in items]),
        Totals(sum_rows(w, sums, "utility_bill.total")),
    ]
    if w.chance(0.5):
        last = w.amount(30, 300)
        paid = w.pair("utility_bill.payment", w.price(-last), date=w.dated(w.day(-28, -8)))
        blocks.insert(0, Facts([w.pair("utility_bill.previous", w.price(last)), paid]))
    if w.chance(0.5):
        facts.append(w.pair("common.due", w.dated(due)))
    else:
        blocks.append(w.paragraph("utility_bill.debit", due=w.dated(due), total=w.money(sums.total)))
    blocks.append(w.paragraph("utility_bill.closing", later=w.dated(w.day(40, 90)), other=w.money(w.amount(30, 200))))
    truth = sums.truth(w)
    truth |= {"issue_date": w.today, "due_date": due, "reference_number": [number, account]}
    truth |= {"holder_name": recipient.name, "correspondent_name": sender.name}
    return Content(w.fill(service["title"]), sender, recipient, facts, blocks, truth, footer=w.footer(sender))


def _usage(w: Writer, service: dict[str, Any]) -> tuple[list[Block], list[Item]]:
    rate = w.tax_rates()[0]
    items = [Item(w.fill(name), 1, w.amount(2, 45), rate) for name in alternatives(service["charges"])]
    if "unit" not in service:
        return [Facts([w.pair("utility_bill.line", w.code(w.locale["phone"]))])], items
    before, used = w.rng.randint(100, 60_000), w.rng.randint(*service["usage"])
    price = w.amount(*service["prices"])
    name = f"{w.say('utility_bill.usage')} {used} {service['unit']} x {w.figure(price)}"
    header = w.columns("utility_bill.meter", "utility_bill.before", "utility_bill.after", "utility_bill.usage")
    readings = Table(header, [[w.code("^@@#######|^#######"), str(before), str(before + used), str(used)]])
    return [readings], [Item(name, 1, cents(Decimal(used) * price), rate), *items]
