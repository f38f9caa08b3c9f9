import click


@click.command()
def merge() -> None:
    """Being written."""


@click.command()
def sync() -> None:
    """Being written."""


@click.command()
def rm() -> None:
    """Being written."""


@click.command()
def clean() -> None:
    """Being written."""


@click.command()
def restore() -> None:
    """Being written."""
