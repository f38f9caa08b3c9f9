"""One function a command. Each returns its `--json` object, on errors too, and prints nothing."""
