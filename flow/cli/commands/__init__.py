"""The commands, as click sees them. Each imports its part of `flow.api` only when it runs."""
