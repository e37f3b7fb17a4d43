"""Pages to field values with evidence."""
