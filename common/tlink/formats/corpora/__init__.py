"""Readers of annotated corpora. `tlink.formats.corpus` chooses among them."""
