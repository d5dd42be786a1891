"""The `doctor` command."""


def doctor() -> None:
    """Not built yet."""
    raise NotImplementedError
