"""People and organisations: their names, the terms for them, and the pronouns that are sure."""
