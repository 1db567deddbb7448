"""Inel & Aroyo's method: audit an expert corpus, and have a crowd repair it."""
