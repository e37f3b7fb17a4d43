"""Renders a document as plain text, HTML or a mail."""

import textwrap
from datetime import UTC, date, datetime, time
from email.message import EmailMessage
from email.utils import formataddr
from html import escape
from random import Random

from training.generator.content import Block, Content, Facts, Paragraph, Table

_WIDTH = 78


def render_text(content: Content) -> str:
    parts = ["\n".join(lines) for lines in _head(content)]
    parts += [_block_text(block) for block in (Paragraph(content.title), Facts(content.facts), *content.blocks)]
    parts.append("\n".join(", ".join(column) for column in content.footer))
    return "\n\n".join(filter(None, parts)) + "\n"


def render_html(content: Content) -> str:
    parts = [f"<p>{'<br>'.join(map(escape, lines))}</p>" for lines in _head(content)]
    parts.append(f"<h1>{escape(content.title)}</h1>")
    parts += [_block_html(block) for block in (Facts(content.facts), *content.blocks)]
    parts += [f"<p><small>{escape(', '.join(column))}</small></p>" for column in content.footer]
    return '<!doctype html>\n<html><head><meta charset="utf-8"></head><body>\n' + "\n".join(parts) + "\n</body></html>"


def render_mail(content: Content, sent_on: date, rng: Random) -> bytes:
    mail = EmailMessage()
    for header, party in (("From", content.sender), ("To", content.recipient)):
        mail[header] = formataddr((party.name, f"mail@{party.domain}")) if party else "mail@office.example"
    mail["Subject"] = content.title
    mail["Date"] = datetime.combine(sent_on, time(9, 30), UTC)
    if rng.random() < 0.5:
        mail.set_content(render_html(content), subtype="html")
    else:
        mail.set_content(render_text(content))
    return mail.as_bytes()


def _head(content: Content) -> list[list[str]]:
    sender = content.sender.lines if content.sender else []
    recipient = [content.recipient_label, *content.recipient.lines] if content.recipient else []
    return [kept for lines in (sender, recipient, [content.dateline]) if (kept := list(filter(None, lines)))]


def _cells(block: Block) -> list[list[str]]:
    if isinstance(block, Paragraph):
        return [[block.text]]
    return [block.header, *block.rows] if isinstance(block, Table) else [list(row) for row in block.rows]


def _block_text(block: Block) -> str:
    if isinstance(block, Paragraph):
        return textwrap.fill(block.text, _WIDTH, break_on_hyphens=False)
    rows = _cells(block)
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    last_text_column = block.wide_column if isinstance(block, Table) else isinstance(block, Facts)
    return "\n".join(
        "   ".join(
            cell.ljust(widths[index]) if index <= last_text_column else cell.rjust(widths[index])
            for index, cell in enumerate(row)
        ).rstrip()
        for row in rows
    )


def _block_html(block: Block) -> str:
    if isinstance(block, Paragraph):
        tag = "h2" if block.is_heading else "p"
        return f"<{tag}>{escape(block.text)}</{tag}>"
    rows = ("".join(f"<td>{escape(cell)}</td>" for cell in row) for row in _cells(block))
    return "<table>" + "".join(f"<tr>{row}</tr>" for row in rows) + "</table>"
