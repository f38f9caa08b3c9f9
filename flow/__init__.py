"""The internals of the bugfix-flow command. This package is not a public interface."""
