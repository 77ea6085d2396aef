"""The public functions. Each returns what its command prints; docs/commands.md has examples."""
