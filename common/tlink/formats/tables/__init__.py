"""Readers and writers of tables: CSV, workbooks, labelling sheets and crowd items."""
