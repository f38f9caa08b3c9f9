"""Agents: programs that get a brief, an environment and limits, and edit a worktree."""
