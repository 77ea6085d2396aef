"""Training runs that the app starts: their folders, processes and archives."""
