"""Markdown tables, printed a row at a time since a row may take a while."""


def print_header(*names: str) -> None:
    print_row(*names)
    print("|---|" + "---:|" * (len(names) - 1))


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)
