"""Finds the dates, amounts and references of a document with their labels, and ranks them for each field."""
