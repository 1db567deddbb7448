"""What English says, written once for every service: clauses, word lists and spelled dates."""
