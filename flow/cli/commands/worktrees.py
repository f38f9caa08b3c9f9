import click


@click.command()
def new() -> None:
    """Being written."""


@click.command()
def cd() -> None:
    """Being written."""


@click.command()
def exec() -> None:
    """Being written."""


@click.command()
def mv() -> None:
    """Being written."""
