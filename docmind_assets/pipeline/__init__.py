"""The steps, and the two ways to run them: over a batch or over one document."""
