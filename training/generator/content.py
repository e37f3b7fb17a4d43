"""What a document says, in blocks that any format can render, and the values that are true of it."""

from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal

Pair = tuple[str, str]


@dataclass
class Party:
    name: str
    street: str
    town: str
    domain: str

    @property
    def lines(self) -> list[str]:
        return [self.name, self.street, self.town]


@dataclass
class Paragraph:
    text: str
    is_heading: bool = False


@dataclass
class Table:
    header: list[str]
    rows: list[list[str]]
    wide_column: int = 0  # it and the columns before it are text; those after it are figures
    carry_overs: list[Pair] = field(default_factory=list)  # what to print if the page breaks after each row


@dataclass
class Totals:
    rows: list[Pair]
    main_row: int = -1


@dataclass
class Facts:
    rows: list[Pair]


Block = Paragraph | Table | Totals | Facts
Truth = dict[str, str | list[str] | date | Decimal | None]


@dataclass
class Content:
    title: str
    sender: Party | None
    recipient: Party | None
    facts: list[Pair]
    blocks: list[Block]
    truth: Truth
    subtype: str | None = None
    footer: list[list[str]] = field(default_factory=list)  # in columns
    recipient_label: str = ""
    dateline: str = ""
    parties: list[str] = field(default_factory=list)
    is_slip: bool = False
