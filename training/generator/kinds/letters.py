"""Letters, many of which talk of invoices, contracts and policies without being one."""

from training.generator.content import Block, Content, Paragraph, Truth
from training.generator.kinds.invoices import UNBILLED, write_unbilled
from training.generator.writer import Writer


def write_letter(w: Writer) -> Content:
    if w.chance(0.3):
        return write_unbilled(w, w.rng.choice(UNBILLED))
    letter = w.rng.choice(w.entry("generic_letter.letters"))
    sender = w.issuer(letter["sender"]) if "sender" in letter else w.person(w.house)
    recipient = w.customer()
    signer = w.person().name if "sender" in letter else sender.name
    w.values |= {"earlier": w.dated(w.day(-60, -5)), "later": w.dated(w.day(7, 90)), "number": w.reference()}
    w.values |= {"other": w.money(w.amount(10, 900)), "recipient": recipient.name}
    blocks: list[Block] = [w.paragraph("generic_letter.salutation")]
    blocks += [Paragraph(w.fill(text)) for text in letter["body"]]
    blocks += [w.paragraph("generic_letter.last"), w.paragraph("generic_letter.closing"), Paragraph(signer)]
    truth: Truth = {"issue_date": w.today, "amount": None, "holder_name": recipient.name}
    content = Content(
        w.fill(letter["subject"]), sender, recipient, [], blocks, truth | {"correspondent_name": sender.name}
    )
    content.subtype = letter.get("subtype")
    if "sender" in letter:
        content.footer = w.footer(sender)
        content.facts = w.some([w.pair("generic_letter.reference", w.reference("customer_numbers"))], 0.5)
    if content.facts:
        content.facts.append(w.pair("common.date", w.dated(w.today)))
    else:
        content.dateline = w.say("common.dateline", date=w.dated(w.today))
    return content
