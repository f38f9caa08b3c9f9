"""Read just enough of a shell command to tell what it runs."""

import posixpath
import re
import shlex

_ASSIGNMENT = re.compile(r"\w+=")
# What runs behind these sees neither our environment nor our files.
_WALLS = {"docker", "docker-compose", "podman", "kubectl", "ssh", "vagrant", "tox", "nox", "bazel"}


def commands(line: str) -> list[list[str]]:
    """The words of each simple command in `line`, without the variables set before it."""
    lexer = shlex.shlex(line.replace("\n", "\n ; "), posix=True, punctuation_chars=True)
    lexer.whitespace_split = True
    found: list[list[str]] = [[]]
    try:
        for word in lexer:
            if word and not word.strip(lexer.punctuation_chars):
                found.append([])
            elif found[-1] or not _ASSIGNMENT.match(word):
                found[-1].append(word)
    except ValueError:  # an open quote, which the shell will complain about
        return []
    return [words for words in found if words]


def runs_here(line: str, *programs: str) -> bool:
    """Whether `line` names one of `programs`, and would pass our environment on to it."""
    names = {posixpath.basename(word) for words in commands(line) for word in words}
    return not names.isdisjoint(programs) and names.isdisjoint(_WALLS)
