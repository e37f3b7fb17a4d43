"""When a contract starts and ends, and how to get out of it."""
