"""The terminal: parse the arguments, call `flow.api`, render the result."""
