"""The parser service: sentences, trees, events and times from text."""
