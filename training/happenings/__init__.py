"""Builds the word table and the pair scorer by which mentions of one happening are merged."""
