"""HTML reports: single files that need nothing else to open."""
