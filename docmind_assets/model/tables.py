"""Rows read from a document: line items, tax lines and bank transactions."""

from datetime import date
from decimal import Decimal

from pydantic import BaseModel

from docmind_assets.model.values import Evidence


class LineItem(BaseModel):
    description: str
    quantity: Decimal | None = None
    unit_price: Decimal | None = None
    amount: Decimal
    tax_rate: Decimal | None = None
    evidence: Evidence | None = None


class TaxLine(BaseModel):
    rate: Decimal
    net_amount: Decimal | None = None
    tax_amount: Decimal


class Transaction(BaseModel):
    booking_date: date
    description: str
    amount: Decimal  # negative when money leaves the account
    evidence: Evidence | None = None


class Statement(BaseModel):
    opening_balance: Decimal | None = None
    closing_balance: Decimal | None = None
    transactions: list[Transaction] = []
    is_balanced: bool = False
