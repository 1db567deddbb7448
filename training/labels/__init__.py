"""Model-labelled pairs of TempEval-3 silver news. README.md says how they were made."""
