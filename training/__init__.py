"""Scripts that rebuild the models that ship in the package."""
