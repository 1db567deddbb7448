"""Trains the networks that find people and organisations, and resolve pronouns."""
