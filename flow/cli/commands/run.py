import click


@click.command()
def run() -> None:
    """Being written."""
