"""The calls of our own command that are for the user to decide."""

DECISIONS = {
    "finish": "commits or delivers the fix, and closes its flow",
    "abandon": "closes the flow without its fix",
    "--finish": "delivers the fix as soon as it is ready",
    "--accept": "makes a fix ready on your word, whatever the tests say",
    "--test": "gives bugfix-flow a command to run",
    "--repro-command": "gives bugfix-flow a command to run",
    "--agent": "gives bugfix-flow an agent or a command to run",
}

# Flags whose value is text, whatever it looks like: those that may come before the subcommand,
# and those that only follow it.
VALUED = (
    *("--agent", "--answer", "--attempts", "--base", "--branch", "--budget", "--dir"),
    *("--expected", "--file", "--finish", "--patch", "--repro-command", "--reproduction"),
    *("--scope", "--target", "--test", "--timeout"),
)
VALUED_LATER = ("--accept", "--feedback", "--message", "-m")


def question(args: list[str]) -> str | None:
    """Why `bugfix-flow ARGS` needs the user's consent, if it does."""
    flags: list[str] = []
    words: list[str] = []
    rest = (arg for arg in args if arg not in ("--json", "--debug"))
    for arg in rest:
        if arg == "--":
            break
        if arg in VALUED or (words and arg in VALUED_LATER):
            next(rest, None)
        if arg.startswith("-"):
            flags.append(arg.partition("=")[0])
        else:
            words.append(arg)
    if "--help" in flags or "-h" in flags:
        return None
    names = [name for name in dict.fromkeys(words[:1] + flags) if name in DECISIONS]
    return " ".join(f"`{name}` {DECISIONS[name]}." for name in names) or None
