"""Agreements between two parties: a preamble, numbered clauses and signatures."""

from datetime import date, timedelta

from training.generator.content import Block, Content, Facts, Paragraph, Truth
from training.generator.writer import Writer


def write_contract(w: Writer, schedules: int = 0) -> Content:
    kind = w.rng.choice(w.entry("contract.kinds"))
    first, second = w.issuer(w.house.choice(w.wording["trades"])["name"]), w.customer()
    if kind.get("subtype") == "employment":
        second = w.person()
    start, years = w.today.replace(day=min(w.today.day, 28)), w.rng.choice([1, 2, 3])
    end = date(start.year + years, start.month, start.day) - timedelta(1)
    w.values |= {"first": first.name, "second": second.name, "role": kind["roles"][0], "other_role": kind["roles"][1]}
    w.values |= {"first_address": ", ".join(first.lines[1:]), "second_address": ", ".join(second.lines[1:])}
    w.values |= {"date": w.dated(start), "end": w.dated(end), "months": 12 * years, "place": w.local("places")}
    w.values |= {
        "notice": w.rng.choice([2, 3, 6]),
        "days": w.rng.choice([14, 30, 60]),
        "fee": w.money(w.amount(40, 6000)),
    }
    general = w.entry("contract.clauses")
    clauses = [*kind["clauses"], w.entry("contract.term"), *w.rng.sample(general, w.rng.randint(3, len(general)))]
    blocks: list[Block] = [w.paragraph("contract.preamble"), *_numbered(w, clauses)]
    signatures = [w.pair("contract.signed", f"{w.person().name}, {party.name}") for party in (first, second)]
    blocks += [w.paragraph("contract.closing"), Facts(signatures)]
    for number in range(1, schedules + 1):
        blocks.append(Paragraph(w.say("contract.schedule", number=number), is_heading=True))
        blocks += _numbered(w, w.rng.choices(general, k=20))
    parties = [first.name, second.name]
    truth: Truth = {"issue_date": start, "correspondent_name": parties}
    if any(isinstance(block, Paragraph) and w.dated(end) in block.text for block in blocks):
        truth["expiry_date"] = end
    sender = first if w.chance(0.3) else None
    return Content(w.fill(kind["title"]), sender, None, [], blocks, truth, kind.get("subtype"), parties=parties)


def _numbered(w: Writer, clauses: list[list[str]]) -> list[Block]:
    """Each clause is its heading followed by its sentences."""
    numbering = w.say("contract.numbering", n="{}")
    blocks: list[Block] = []
    for number, (heading, *sentences) in enumerate(clauses, start=1):
        blocks.append(Paragraph(f"{numbering.format(number)} {w.fill(heading)}", is_heading=True))
        blocks.append(Paragraph(" ".join(w.fill(sentence) for sentence in sentences)))
    return blocks
