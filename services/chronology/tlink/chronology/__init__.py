"""Places a document's events in time, and orders the entries of a collection."""
