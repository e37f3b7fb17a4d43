"""Totals, deadlines, payments and exports."""
