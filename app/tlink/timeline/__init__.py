"""Shows a chronology as text, a page or a table."""
