"""Scores for relations as Ng & Kan give them, and for mentions as TempEval-3 does."""
