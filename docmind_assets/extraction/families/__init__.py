"""What each family of documents needs beyond the ranking of its candidates."""
