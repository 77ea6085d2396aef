"""Reading files, tokenising and vocabularies."""
