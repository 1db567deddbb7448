"""Every feature through every interface, at four sizes."""
