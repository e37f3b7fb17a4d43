"""What a language model adds to the rules, and the checks that keep it from doing harm."""
