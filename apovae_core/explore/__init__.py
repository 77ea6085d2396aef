"""Rays, branches, samples and the map."""
