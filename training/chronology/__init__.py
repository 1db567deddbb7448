"""Trains the networks that find what a document tells, and date it."""
