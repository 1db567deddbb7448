"""Lets `python -m tlink.cli` stand for `tlink`."""

from tlink.cli.main import main

if __name__ == "__main__":
    main()
