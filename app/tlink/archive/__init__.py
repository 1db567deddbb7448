"""Reads folders of mixed files as dated documents, and remembers what is already annotated."""
