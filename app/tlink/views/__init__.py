"""Shows a chronology: as text, a page, sheets and exports."""
