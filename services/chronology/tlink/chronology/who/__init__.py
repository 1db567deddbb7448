"""Who takes part in what is told, and who says so."""
