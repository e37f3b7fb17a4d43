"""What each type of document says, apart from how it looks."""
