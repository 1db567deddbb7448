"""E-mail. A quoted or forwarded message is a text of its own, since it has its own "yesterday"."""
