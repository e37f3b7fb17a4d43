"""Lays a document out on full pages: letterhead, address, facts, title and body."""

from itertools import accumulate
from random import Random

from reportlab.lib.utils import simpleSplit

from training.generator.content import Block, Content, Facts, Pair, Paragraph, Party, Table, Totals
from training.generator.render.sheet import Sheet, Style
from training.generator.writer import Writer

_GAP = 14
_MOST_FACT_COLUMNS = 4
_LONGEST_TITLE_ON_TOP = 20


def render_pdf(content: Content, w: Writer, rng: Random) -> bytes:
    style = Style.pick(rng)
    sheet = Sheet(style, w.locale_name[-2:] in ("US", "CA"), content.footer, w.say("common.page", n="{}"))
    is_on_top = style.is_title_on_top and style.letterhead == "left" and 0 < len(content.title) <= _LONGEST_TITLE_ON_TOP
    title = content.title.upper() if style.is_title_in_capitals and len(content.title) < 40 else content.title
    if is_on_top and content.sender:
        sheet.write(title, sheet.right, "right", scale=style.title_scale * 1.2, bold=True, room=190)
    if content.sender and not (style.letterhead == "footer" and content.footer):
        _letterhead(sheet, content.sender)
    _address_and_facts(sheet, content)
    if title and not (is_on_top and content.sender):
        sheet.write(title, sheet.left, scale=style.title_scale, bold=True, room=sheet.right - sheet.left)
        sheet.down(2)
    if style.facts == "columns":
        _fact_columns(sheet, content.facts)
    elif style.facts == "below":
        _block(sheet, Facts(content.facts))
    for block in content.blocks:
        _block(sheet, block)
    return sheet.finish()


def _letterhead(sheet: Sheet, sender: Party) -> None:
    place = sheet.style.letterhead
    if place == "band":
        sheet.shade(2)
        sheet.write(sender.name, sheet.left, scale=1.6, bold=True, room=280)
        sheet.write(f"{sender.street}, {sender.town}", sheet.right, "right", scale=0.85, room=180)
    else:
        align = "left" if place == "footer" else place
        x = {"left": sheet.left, "centre": sheet.width / 2, "right": sheet.right}[align]
        sheet.write(sender.name, x, align, scale=1.5, bold=True, room=260)
        sheet.down(1.2)
        sheet.write_lines([" · ".join(sender.lines[1:])] if align == "centre" else sender.lines[1:], x, align)
    sheet.down(3)


def _address_and_facts(sheet: Sheet, content: Content) -> None:
    top = sheet.y
    if content.recipient:
        if content.recipient_label:
            sheet.write(content.recipient_label, sheet.left, bold=True)
        elif content.sender and sheet.style.has_return_line:
            sheet.write(" · ".join(content.sender.lines), sheet.left, scale=0.7, room=225)
        sheet.down(1.2)
        sheet.write_lines(content.recipient.lines, sheet.left)
    bottom, sheet.y = sheet.y, top
    x = sheet.width * 0.54
    for label, value in content.facts:
        if sheet.style.facts == "beside":
            sheet.write(label, x, room=100)
            sheet.write(value, sheet.right, "right", room=sheet.right - x - 108)
            sheet.down()
        elif sheet.style.facts == "stacked":
            sheet.write(label, x + 40, scale=0.8)
            sheet.down(0.9)
            sheet.write(value, x + 40, room=sheet.right - x - 40)
            sheet.down(1.2)
    sheet.y = max(sheet.y, bottom)
    if content.dateline:
        sheet.down()
        sheet.write(content.dateline, sheet.right, "right")
    sheet.down(3)


def _fact_columns(sheet: Sheet, facts: list[Pair]) -> None:
    width = (sheet.right - sheet.left) / _MOST_FACT_COLUMNS
    for start in range(0, len(facts), _MOST_FACT_COLUMNS):
        for is_label, cells in zip(
            (True, False), zip(*facts[start : start + _MOST_FACT_COLUMNS], strict=True), strict=True
        ):
            for index, cell in enumerate(cells):
                sheet.write(cell, sheet.left + index * width, bold=is_label, room=width - _GAP)
            sheet.down()
        sheet.down(0.8)


def _block(sheet: Sheet, block: Block) -> None:
    match block:
        case Paragraph(text, is_heading):
            font = sheet.style.fonts[is_heading]
            for line in simpleSplit(text, font, sheet.style.size, sheet.right - sheet.left):
                sheet.make_room(3 if is_heading else 1)
                sheet.write(line, sheet.left, bold=is_heading)
                sheet.down()
        case Facts(rows):
            x = sheet.left + max((sheet.measure(label) for label, _ in rows), default=0) + _GAP
            for label, value in rows:
                sheet.make_room(1)
                sheet.write(label, sheet.left)
                sheet.write(value, x)
                sheet.down()
        case Totals(rows, main_row):
            sheet.make_room(len(rows))
            for row in rows:
                _total_row(sheet, row, bold=row is rows[main_row])
        case Table():
            _table(sheet, block)
    sheet.down(0.7)


def _total_row(sheet: Sheet, row: Pair, *, bold: bool = False) -> None:
    sheet.write(row[0], sheet.right - 100, "right", bold=bold)
    sheet.write(row[1], sheet.right, "right", bold=bold)
    sheet.down(1.1)


def _table(sheet: Sheet, table: Table) -> None:
    columns = zip(table.header, *table.rows, strict=True)
    widths = [max(sheet.measure(cell, bold=True) for cell in column) + _GAP for column in columns]
    widths[table.wide_column] += sheet.right - sheet.left - sum(widths)
    sheet.make_room(3)
    _table_row(sheet, table, table.header, widths)
    for index, row in enumerate(table.rows):
        if index and not sheet.has_room(2):
            carry_over = table.carry_overs[index - 1 : index]
            for pair in carry_over:
                _total_row(sheet, pair)
            sheet.turn_page()
            _table_row(sheet, table, table.header, widths)
            for pair in carry_over:
                _total_row(sheet, pair)
        _table_row(sheet, table, row, widths)


def _table_row(sheet: Sheet, table: Table, cells: list[str], widths: list[float]) -> None:
    is_header = cells is table.header
    if is_header and sheet.style.rules == "shaded":
        sheet.shade()
    elif sheet.style.rules == "rows" or (is_header and sheet.style.rules == "header"):
        sheet.rule()
    for index, (cell, width, edge) in enumerate(zip(cells, widths, accumulate(widths), strict=True)):
        if index <= table.wide_column:
            sheet.write(cell, sheet.left + edge - width, bold=is_header, room=max(width - _GAP, 40))
        else:
            sheet.write(cell, sheet.left + edge, "right", bold=is_header)
    sheet.down(1.2)
