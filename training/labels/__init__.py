"""Model-labelled events, times and relations. README.md says how they were made."""
