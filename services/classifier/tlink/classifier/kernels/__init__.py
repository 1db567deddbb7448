"""Kernels between event-time pairs."""
