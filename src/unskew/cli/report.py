"""The `report` command."""


def report() -> None:
    """Not built yet."""
    raise NotImplementedError
