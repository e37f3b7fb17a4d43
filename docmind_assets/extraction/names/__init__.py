"""Who issued a document, to whom, and who the parties to a contract are."""
