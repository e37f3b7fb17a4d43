"""Turns a document's content into the bytes of a file."""
