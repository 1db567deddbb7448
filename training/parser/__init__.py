"""Trains and exports the bundled parser."""
