"""Campaigns: rounds of selecting, asking the crowd and training, under one budget."""
