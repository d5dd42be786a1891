"""The `export` command."""


def export() -> None:
    """Not built yet."""
    raise NotImplementedError
