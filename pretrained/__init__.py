"""The shipped models, a folder each."""
