"""The classifier service: how an event relates to a time."""
