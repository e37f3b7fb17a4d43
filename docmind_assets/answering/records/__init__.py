"""Questions that the records answer exactly: sums, counts, lists and look-ups."""
