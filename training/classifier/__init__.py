"""Builds the bundled relation model."""
