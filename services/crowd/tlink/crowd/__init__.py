"""The crowd service: from many judgments to labels that can be trusted."""
