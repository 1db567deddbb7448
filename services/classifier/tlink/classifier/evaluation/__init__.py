"""Scores against labelled documents: relations as Ng & Kan give them, mentions as TempEval-3 does."""
