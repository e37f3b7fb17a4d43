"""Line items, tax lines and bank transactions, each checked against the document's own totals."""
