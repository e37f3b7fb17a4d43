"""Records as JSON Lines, CSV, a workbook, or a zip for a tax adviser."""
