"""The subcommands of `tlink campaign`."""
