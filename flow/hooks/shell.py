"""Split a shell script into the simple commands that it would run, and follow its `cd`s.

Quotes, comments and heredocs are text; substitutions are commands. Nothing is run, so a value that
only running could give is UNKNOWN. A script that is cut short is read as far as it goes.
"""

import os

UNKNOWN = "\0"
_BREAKS = " \t\r\n;&|()<>"
_NAME = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_"
_REDIRECTS = ("<<<", "<<-", "&>>", "<<", ">>", ">|", ">&", "<&", "<>", "&>", "<", ">")
_KEYWORDS = ("if", "then", "elif", "else", "while", "until", "do", "!", "{", "export", "builtin")


class Command:
    def __init__(self, cwd: str) -> None:
        self.cwd = cwd
        self.words: list[str] = []
        self.outputs: list[str] = []  # the files that it is redirected to
        self.stdin = ""  # a heredoc or a here-string


def commands(script: str, cwd: str) -> list[Command]:
    found: list[Command] = []
    _Reader(script, {"PWD": cwd, "HOME": os.path.expanduser("~")}, found).script()
    return found


def resolve(cwd: str, path: str) -> str:
    return path if path.startswith(UNKNOWN) else os.path.join(cwd, path)


def is_assignment(word: str) -> bool:
    name, equals, _ = word.partition("=")
    return bool(equals) and name.isidentifier()


class _Reader:
    def __init__(self, source: str, variables: dict[str, str], found: list[Command]) -> None:
        self.source, self.at = source, 0
        self.variables, self.found = variables, found
        self.heredocs: list[tuple[Command, str, bool, bool]] = []  # end, quoted, strips tabs
        self.pushed: list[str] = []

    def peek(self) -> str:
        return self.source[self.at : self.at + 1]

    def take(self, expected: str) -> bool:
        if there := self.source.startswith(expected, self.at):
            self.at += len(expected)
        return there

    def until(self, end: str) -> str:
        start, stop = self.at, self.source.find(end, self.at)
        stop = len(self.source) if stop < 0 else stop
        self.at = stop + len(end)
        return self.source[start:stop]

    def script(self, nested: bool = False) -> None:
        command = Command(self.variables["PWD"])
        while (char := self.peek()) and not (nested and self.take(")")):
            if self.take("\\\n") or (char in " \t\r" and self.take(char)):
                continue
            if char in "<>&" and self.redirect(command):
                continue
            if char in _BREAKS or char == "#":
                self.end(command)
                self.separator()
                command = Command(self.variables["PWD"])
                continue
            word = self.word()
            if not (word.isdigit() and self.peek() in ("<", ">")):  # the 2 of 2>
                command.words.append(word)
        self.end(command)

    def separator(self) -> None:
        if self.peek() in "#\n":
            self.until("\n")
            self.read_heredocs()
        elif self.take("(("):
            self.until("))")
        elif self.take("("):
            self.subshell()
        else:
            self.at += 1

    def subshell(self) -> str:
        outer, self.variables = self.variables, dict(self.variables)
        waiting, self.heredocs = self.heredocs, []  # they begin after the outer line ends
        self.script(nested=True)
        self.variables, self.heredocs = outer, waiting + self.heredocs
        return UNKNOWN

    def end(self, command: Command) -> None:
        words = command.words
        while words and words[0] in _KEYWORDS:
            del words[0]
        if all(map(is_assignment, words)):
            self.variables.update(word.partition("=")[::2] for word in words)
        elif words[0] in ("cd", "pushd", "popd"):
            self.change_folder(words[0], [w for w in words[1:] if w == "-" or w[:1] != "-"])
        if words or command.outputs:
            self.found.append(command)

    def change_folder(self, verb: str, operands: list[str]) -> None:
        before = self.variables["PWD"]
        target = operands[0] if operands else self.variables["HOME"]
        if verb == "popd":
            target = self.pushed.pop() if self.pushed else UNKNOWN
        elif verb == "pushd":
            self.pushed.append(before)
        if target == "-":
            target = self.variables.get("OLDPWD", UNKNOWN)
        self.variables.update(OLDPWD=before, PWD=resolve(before, target))

    def redirect(self, command: Command) -> bool:
        if self.take("<(") or self.take(">("):
            command.words.append(self.subshell())
            return True
        if not (operator := next(filter(self.take, _REDIRECTS), None)):
            return False
        while self.take(" ") or self.take("\t") or self.take("\\\n"):
            pass
        start, target = self.at, self.word()
        if operator == "<<<":
            command.stdin = target
        elif operator.startswith("<<"):
            quoted = target != self.source[start : self.at]
            self.heredocs.append((command, target, quoted, operator == "<<-"))
        elif ">" in operator and target and not (operator == ">&" and target in "-0123456789"):
            command.outputs.append(target)
        return True

    def read_heredocs(self) -> None:
        waiting, self.heredocs = self.heredocs, []
        for command, end, quoted, strips_tabs in waiting:
            lines = []
            while self.peek():
                line = self.until("\n").removesuffix("\r")
                if (line.lstrip("\t") if strips_tabs else line) == end:
                    break
                lines.append(line)
            body = "\n".join(lines)
            command.stdin = body if quoted else self.inner(body).expanded(None)

    def inner(self, source: str) -> "_Reader":
        return _Reader(source, dict(self.variables), self.found)

    def word(self) -> str:
        parts = []
        if self.take("~"):
            parts.append(self.variables["HOME"] if self.peek() in "/" + _BREAKS else UNKNOWN)
        while (char := self.peek()) and char not in _BREAKS:
            self.at += 1
            if char == "'":
                parts.append(self.until("'"))
            elif char == '"':
                parts.append(self.expanded('"'))
            elif char == "\\":
                parts.append(self.escaped())
            elif char == "$" and self.take("'"):
                parts.append(self.expanded("'"))
            else:
                parts.append(self.expansion(char) if char in "$`" else char)
        return "".join(parts)

    def escaped(self) -> str:
        char = self.peek()
        self.at += 1
        return "" if char == "\n" else char

    def expanded(self, quote: str | None) -> str:
        """The text up to `quote`: in double quotes, in $'...' or, with None, in a heredoc."""
        parts = []
        while (char := self.peek()) and self.take(char) and char != quote:
            if char == "\\" and self.peek() in ("$", "`", "\\", "\n", quote):
                parts.append(self.escaped())
            else:
                parts.append(self.expansion(char) if char in "$`" and quote != "'" else char)
        return "".join(parts)

    def expansion(self, sign: str) -> str:
        if sign == "`":
            self.inner(self.until("`")).script()
            return UNKNOWN
        if self.take("(pwd)"):
            return self.variables["PWD"]
        if self.take("(("):
            self.until("))")
            return UNKNOWN
        if self.take("("):
            return self.subshell()
        if self.take("{"):
            return self.variables.get(self.until("}"), UNKNOWN)
        start = self.at
        while (char := self.peek()) and char in _NAME:
            self.at += 1
        return self.variables.get(self.source[start : self.at], UNKNOWN) if self.at > start else "$"
