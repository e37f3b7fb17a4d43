"""Tax assessments and certificates, and insurance policies."""

from dataclasses import replace
from datetime import timedelta
from decimal import Decimal
from typing import Any

from training.generator.content import Block, Content, Facts, Paragraph, Table, Totals, Truth
from training.generator.writer import Writer, alternatives, cents


def write_tax_document(w: Writer) -> Content:
    form = w.rng.choice([form for form in w.entry("tax_document.forms") if w.locale_name[-2:] in form["countries"]])
    taxpayer, number = w.person(), w.code(form["numbers"])
    sender = w.issuer(w.house.choice(w.wording["trades"])["name"])
    truth: Truth = {"holder_name": taxpayer.name, "reference_number": number}
    if "authority" in form:
        sender = replace(sender, name=w.fill(form["authority"], place=w.local("places")))
        truth["issuing_authority"] = sender.name
    facts = [(w.fill(form["number"]), number)]
    rows = [[w.fill(name), w.price(w.amount(200, 70_000))] for name in form["rows"]]
    blocks: list[Block] = [Table(w.columns("items.description", "items.line_total"), rows)]
    if "charge" in form:
        facts.append(w.pair("tax_document.date", w.dated(w.today)))
        blocks += _assess(w, form, truth)
    blocks.append(Paragraph(w.fill(form["notice"])))
    return Content(w.fill(form["title"]), sender, taxpayer, facts, blocks, truth | {"correspondent_name": sender.name})


def _assess(w: Writer, form: dict[str, Any], truth: Truth) -> list[Block]:
    owed, paid, due = w.amount(60, 5000), w.amount(400, 15_000), w.day(28, 35)
    truth |= {"issue_date": w.today, "due_date": due, "amount": owed, "currency": w.currency}
    rows = [(w.fill(form["charge"]), w.price(owed + paid)), w.pair("tax_document.paid", w.price(paid))]
    return [
        Totals([*rows, w.pair("tax_document.owed", w.money(owed))]),
        w.paragraph("tax_document.request", total=w.money(owed), due=w.dated(due)),
    ]


def write_insurance_document(w: Writer) -> Content:
    product = w.rng.choice(w.entry("insurance_document.products"))
    insurer, holder = w.issuer(w.entry("insurance_document.name")), w.customer()
    number, start = w.code("@@-^###-#####|^##.###.###|@@@^######"), w.day(1, 30)
    end = start + timedelta(364)
    facts = [w.pair("insurance_document.number", number), w.pair("insurance_document.date", w.dated(w.today))]
    term = [w.pair("insurance_document.start", w.dated(start)), w.pair("insurance_document.end", w.dated(end))]
    if w.chance(0.5):
        term = [w.pair("insurance_document.period", w.period(start, end))]
    limits = [
        [
            cover,
            w.money(Decimal(w.rng.choice([5, 25, 80, 300, 5000]) * 1000)),
            w.price(Decimal(w.rng.choice([150, 500]))),
        ]
        for cover in alternatives(product["covers"])
    ]
    net = w.amount(50, 2200)
    tax = cents(net * Decimal(w.locale["insurance_tax"]) / 100)
    split = [w.pair("insurance_document.net", w.price(net)), w.pair("insurance_document.tax", w.price(tax))]
    blocks: list[Block] = [
        w.paragraph("insurance_document.opening"),
        Facts([w.pair("insurance_document.holder", holder.name), *term]),
        Table([w.say(f"insurance_document.{name}") for name in ("cover", "limit", "excess")], limits),
        Totals([*(split if tax else []), w.pair("insurance_document.premium", w.money(net + tax))]),
        w.paragraph("insurance_document.closing"),
    ]
    truth: Truth = {"issue_date": w.today, "expiry_date": end, "amount": net + tax, "currency": w.currency}
    truth |= {"reference_number": number, "holder_name": holder.name, "correspondent_name": insurer.name}
    title = w.say("insurance_document.title", product=w.fill(product["name"]))
    return Content(title, insurer, holder, facts, blocks, truth, footer=w.footer(insurer))
