"""task run."""

import click


@click.command()
def run() -> None:
    """Take the board's tasks to proven fixes, several at a time."""
    raise click.UsageError("task run is not available yet")
