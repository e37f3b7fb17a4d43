"""A title and a summary, as a person would write them."""
