import click


@click.command()
def task() -> None:
    """Being written."""
