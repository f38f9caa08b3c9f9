"""Set bugfix-flow up: its skill, its shell integration and its own installation."""
