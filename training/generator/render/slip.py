"""Prints a till slip on a narrow roll."""

import textwrap
from io import BytesIO
from random import Random

from reportlab.pdfgen.canvas import Canvas

from training.generator.content import Content, Facts, Paragraph, Totals

_SIZE = 8.5
_CHARACTER_WIDTH = 0.6 * _SIZE
_LEADING = 11.5
_MARGIN = 14


def slip_lines(content: Content, rng: Random) -> list[str]:
    width, rule, is_in_capitals = rng.choice([36, 40, 42, 48]), rng.choice("-=* "), rng.random() < 0.4
    head = [*(content.sender.lines if content.sender else []), "", content.title]
    lines = [part.center(width) for text in head for part in textwrap.wrap(text, width) or [""]]
    for block in (Facts(content.facts), *content.blocks):
        if isinstance(block, Paragraph):
            lines += [part.center(width) for part in textwrap.wrap(block.text, width)]
        elif isinstance(block, Facts | Totals) and block.rows:
            lines += [
                rule * width,
                *(f"{label}  {value:>{max(width - len(label) - 2, 1)}}" for label, value in block.rows),
            ]
    return [(line.upper() if is_in_capitals else line).rstrip() for line in lines]


def render_slip(content: Content, rng: Random) -> bytes:
    lines = slip_lines(content, rng)
    width = max(map(len, lines)) * _CHARACTER_WIDTH + 2 * _MARGIN
    height = (len(lines) + rng.randint(3, 10)) * _LEADING
    output = BytesIO()
    canvas = Canvas(output, pagesize=(width, height), invariant=True)
    for index, line in enumerate(lines):
        canvas.setFont("Courier" if index else "Courier-Bold", _SIZE)
        indent = len(line) - len(line.lstrip())
        canvas.drawString(_MARGIN + indent * _CHARACTER_WIDTH, height - (index + 2) * _LEADING, line.lstrip())
    canvas.save()
    return output.getvalue()
