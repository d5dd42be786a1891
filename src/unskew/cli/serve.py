"""The `serve` command."""


def serve() -> None:
    """Not built yet."""
    raise NotImplementedError
