"""The task board, and running its tasks side by side."""
