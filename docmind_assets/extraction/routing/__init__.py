"""Tells a document's type and subtype."""
