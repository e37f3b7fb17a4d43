"""Dates, amounts, names and topics in running text."""
