"""Builds the shipped models, and splits a labelled corpus for measuring them."""
