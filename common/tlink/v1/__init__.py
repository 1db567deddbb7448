"""Stubs that `scripts/generate_api.py` makes from the contracts in `protos/`."""
