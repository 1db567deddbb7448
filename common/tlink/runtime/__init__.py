"""Settings, errors and the machinery that every service runs on."""
