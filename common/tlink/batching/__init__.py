"""Runs work on documents in batches: on all cores, with progress, and each failing alone."""
