"""From lines to paragraphs, headings and sections."""
