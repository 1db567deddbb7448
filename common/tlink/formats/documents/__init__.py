"""Readers of the files that hold a text: web pages, PDFs, Word files, mail and the like."""
