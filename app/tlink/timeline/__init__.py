"""`timeline_frame`: a timeline as a pandas DataFrame, over `tlink.api`."""
