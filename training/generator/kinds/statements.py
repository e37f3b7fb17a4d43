"""Bank statements and payslips."""

from datetime import date, timedelta
from decimal import Decimal

from training.generator.content import Block, Content, Facts, Table, Totals, Truth
from training.generator.writer import Writer, alternatives, cents


def write_bank_statement(w: Writer) -> Content:
    bank, holder = w.issuer(w.entry("bank_statement.name")), w.customer()
    start = w.today - timedelta(w.rng.choice([29, 30, 90]))
    account = w.iban(w.rng) if "account" in w.locale else w.code("^#########|####-####-##")
    facts = [("IBAN", account) if "account" in w.locale else w.pair("bank_statement.account", account)]
    facts.append(w.pair("bank_statement.period", w.period(start, w.today)))
    facts += w.some(
        [w.pair("bank_statement.date", w.dated(w.today)), w.pair("bank_statement.number", w.code("^"))], 0.6
    )
    opening = w.amount(300, 20_000)
    table, closing = _transactions(w, start, opening)
    first = w.pair("bank_statement.opening", w.money(opening), date=w.dated(start))
    last = w.pair("bank_statement.closing", w.money(closing), date=w.dated(w.today))
    blocks: list[Block] = [Facts([first, last]), table] if w.chance(0.4) else [Totals([first]), table, Totals([last])]
    blocks.append(w.paragraph("bank_statement.notice", other=w.money(Decimal(w.rng.choice([500, 2000, 5000])))))
    truth: Truth = {"issue_date": w.today, "due_date": None, "amount": closing, "currency": w.currency}
    truth |= {"holder_name": holder.name, "correspondent_name": bank.name}
    return Content(w.say("bank_statement.title"), bank, holder, facts, blocks, truth, footer=[bank.lines])


def _transactions(w: Writer, start: date, balance: Decimal) -> tuple[Table, Decimal]:
    has_two_columns = w.chance(0.5)
    has_side_marks = w.language == "de" and w.chance(0.5)
    rows = []
    for day in sorted(w.day((start - w.today).days, 0) for _ in range(w.rng.randint(4, 40))):
        is_credit = w.chance(0.25)
        amount = w.amount(80, 4000) if is_credit else -w.amount(4, 900)
        balance += amount
        key = "bank_statement.credits" if is_credit else "bank_statement.debits"
        text = w.say(key, name=w.customer().name[:26], number=w.reference())
        if has_two_columns:
            figures = ["", w.figure(amount)] if is_credit else [w.figure(-amount), ""]
            rows.append([w.dated(day), text, *figures, w.figure(balance)])
        else:
            figure = f"{w.figure(abs(amount))} {'H' if is_credit else 'S'}" if has_side_marks else w.figure(amount)
            rows.append([w.dated(day), text, figure])
    names = ("day", "text", "out", "in", "balance") if has_two_columns else ("day", "text", "amount")
    return Table([w.say(f"bank_statement.{name}") for name in names], rows, wide_column=1), balance


def write_payslip(w: Writer) -> Content:
    employer, employee = w.issuer(w.house.choice(w.wording["trades"])["name"]), w.person()
    number = w.code("0^###|^#####|E-^###")
    facts = [w.pair("payslip.number", number), w.pair("payslip.date", w.dated(w.today))]
    facts.append(w.pair("payslip.period", w.period(w.day(-30, -27), w.day(-2, 0))))
    personal = [
        w.pair("payslip.born", w.dated(w.day(-20_000, -8000))),
        w.pair("payslip.joined", w.dated(w.day(-4000, -90))),
    ]
    personal += [(label, w.code(pattern)) for label, pattern in w.locale["payroll_facts"].items()]
    earnings = {w.say("payslip.salary"): w.amount(1400, 8000)}
    earnings |= {w.say("payslip.extras"): w.amount(25, 600) for _ in range(w.rng.randint(0, 2))}
    gross = sum(earnings.values(), Decimal(0))
    deductions = {name: cents(gross * w.amount(1, 11) / 100) for name in alternatives(w.locale["deductions"])}
    net = gross - sum(deductions.values())
    blocks: list[Block] = [
        Facts(w.some(personal, 0.75)),
        _pay_table(w, "payslip.earnings", earnings, "payslip.gross"),
        _pay_table(w, "payslip.deductions", deductions, "payslip.deducted"),
        Totals([w.pair("payslip.net", w.money(net))]),
        w.paragraph("payslip.closing"),
    ]
    truth: Truth = {"issue_date": w.today, "due_date": None, "amount": net, "currency": w.currency}
    truth |= {"reference_number": number, "holder_name": employee.name, "correspondent_name": employer.name}
    return Content(w.say("payslip.title"), employer, employee, facts, blocks, truth, footer=[employer.lines])


def _pay_table(w: Writer, heading_key: str, amounts: dict[str, Decimal], sum_key: str) -> Table:
    rows = amounts | {w.say(sum_key): sum(amounts.values(), Decimal(0))}
    return Table(
        w.columns(heading_key, "payslip.current", "payslip.to_date"),
        [[name, w.figure(amount), w.figure(amount * w.today.month)] for name, amount in rows.items()],
    )
