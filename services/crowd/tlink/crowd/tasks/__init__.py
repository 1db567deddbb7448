"""Tasks for annotators: who is asked what, what they answered, and whom to believe."""
