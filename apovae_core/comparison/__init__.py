"""Several recipes, trained at equal steps over several seeds, and set side by side."""
