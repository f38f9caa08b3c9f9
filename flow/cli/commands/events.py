import click


@click.command()
def events() -> None:
    """Being written."""
