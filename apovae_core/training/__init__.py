"""Recipes, batches, objectives and the one training loop."""
