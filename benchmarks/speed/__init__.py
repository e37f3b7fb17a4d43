"""Times whole DocMind processes beside their peers, on the same inputs and cores."""
