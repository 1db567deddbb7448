"""The active service: which pairs are worth paying for."""
