"""Servers that a user names: a language model that annotates, and Label Studio."""
