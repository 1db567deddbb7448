"""Serves the timeline page for correcting: `desk` answers it, and `web` is its HTTP."""
