import click


@click.command()
def update() -> None:
    """Being written."""
