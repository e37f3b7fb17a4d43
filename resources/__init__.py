"""Clients for the outside world. None of them knows about documents or records."""
