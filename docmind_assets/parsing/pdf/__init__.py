"""PDF, through PDFium. No other package calls it."""
