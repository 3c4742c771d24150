"""Names, times and quantities, and what nouns denote."""
