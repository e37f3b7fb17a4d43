"""Small invented documents, as text."""

from decimal import Decimal
from email.message import EmailMessage


def invoice(number="2041", issuer="Norvik Ltd", to="Ada Quill", date="14 March 2026", net="100.00", footer=""):
    tax = (Decimal(net) / 5).quantize(Decimal("0.01"))
    return f"""{issuer}
12 Harbour Road

INVOICE

Bill to: {to}

Invoice number: {number}
Invoice date: {date}

Description                      Amount
Consulting                       €{net}

Subtotal                         €{net}
VAT 20%                          €{tax}
Total                            €{Decimal(net) + tax}

{footer}
"""


def receipt(shop="Corner Bakery", time="09:14", total="7.40", item="Rye loaf"):
    return f"""{shop}
3 Mill Lane, Leeds LS1 4AB
RECEIPT
14/03/2026 {time}
{item}          £{total}
TOTAL             £{total}
CARD              £{total}
Thank you for shopping with us
"""


def mail(attachments):
    message = EmailMessage()
    message["From"] = "Norvik Ltd <accounts@norvik.example>"
    message["To"] = "Ada Quill <ada@quill.example>"
    message["Date"] = "Sat, 14 Mar 2026 10:00:00 +0000"
    message["Subject"] = "Our papers"
    message.set_content("Dear Ada,\n\nplease find our papers attached.\n\nKind regards\nNorvik Ltd")
    for name, text in attachments.items():
        message.add_attachment(text.encode(), maintype="application", subtype="octet-stream", filename=name)
    return message.as_bytes()
