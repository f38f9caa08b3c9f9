"""Subprocesses: `spawn.start` starts every one."""
