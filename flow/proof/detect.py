"""Which folder the tests run in, and with what command, from a project's files. Nothing is run."""

import os
import re
import shlex
import shutil
from collections.abc import Iterator
from pathlib import Path

from flow import lookup
from flow.proof import detect_native, detect_node
from flow.worktrees import scratch
from flow.worktrees.environment import interpreter, overlay
from flow.worktrees.environment.interpreter import read
from flow.worktrees.environment.roots import PROJECT_FILES

_MANIFESTS = (*PROJECT_FILES, "package.json", "manage.py", *detect_native.MANIFESTS)
_PYTEST_SETTINGS = {
    "pytest.ini": "",
    ".pytest.ini": "",
    "conftest.py": "",
    "pyproject.toml": "[tool.pytest",
    "setup.cfg": "[tool:pytest]",
    "tox.ini": "[pytest]",
}
_MANAGERS = {"uv": "uv run --frozen python", "poetry": "poetry run python"}
_TEST_FILE = re.compile(r"test_\w*\.py|\w+_test\.py|tests?\.py")
_NOT_SEARCHED = {"__pycache__", "build", "dist", "node_modules", "site-packages", "vendor"}


def package_dir(checkout: Path, start: Path) -> str:
    """The nearest package at or above `start`, or the root of the workspace that has it."""
    checkout, start = checkout.resolve(), start.resolve()
    if not start.is_relative_to(checkout):
        return ""
    folders = interpreter.upwards(checkout, str(start.relative_to(checkout)))
    found = next((folder for folder in folders if _is_package(folder)), checkout)
    for above in folders[folders.index(found) + 1 :]:
        if _is_member(found, above) or detect_native.includes(above, found):
            found = above
    return "/".join(found.relative_to(checkout).parts)


def test_command(folder: Path) -> str | None:
    # Beside another language's project files, a package.json is for its assets.
    marks = (*PROJECT_FILES, "manage.py")
    is_python = _wants_pytest(folder) or any((folder / name).is_file() for name in marks)
    others = (detect_native.test_command, detect_node.test_command)
    if "napi" in detect_node.package_json(folder):  # a Node addon, tested from JavaScript
        others = (others[1], others[0])
    detectors = (_python, *others, _make) if is_python else (*others, _python, _make)
    return next((command for detect in detectors if (command := detect(folder))), None)


def _is_package(folder: Path) -> bool:
    # A package.json that only says which kind of module the files beside it are is no package.
    if (manifest := detect_node.package_json(folder)) and manifest.keys() <= {
        "type",
        "private",
        "main",
    }:
        return any((folder / name).is_file() for name in _MANIFESTS if name != "package.json")
    return any((folder / name).is_file() for name in _MANIFESTS)


def _is_member(package: Path, root: Path) -> bool:
    path = f"{package.relative_to(root)}/"
    matching = [one for one in _workspace_patterns(root) if _glob(one.lstrip("!")).fullmatch(path)]
    return bool(matching) and not any(pattern.startswith("!") for pattern in matching)


def _glob(pattern: str) -> re.Pattern[str]:
    """Matches a folder's path with a slash after it."""
    parts = (re.escape(part).replace(r"\*", "[^/]*") + "/" for part in Path(pattern).parts)
    return re.compile("".join(parts).replace("[^/]*[^/]*/", "(?:.*/)?"))


def _workspace_patterns(root: Path) -> list[str]:
    import tomllib

    found = detect_node.workspace_patterns(root)
    for file, keys in (("pyproject.toml", "tool.uv.workspace"), ("Cargo.toml", "workspace")):
        try:
            table = tomllib.loads(read(root / file))
        except ValueError:
            continue
        for key in keys.split("."):
            table = inner if isinstance(inner := table.get(key), dict) else {}
        found += _strings(table.get("members"))
        found += [f"!{pattern}" for pattern in _strings(table.get("exclude"))]
    return found


def _strings(value: object) -> list[str]:
    return [item for item in value if isinstance(item, str)] if isinstance(value, list) else []


def _make(folder: Path) -> str | None:
    text = next(
        filter(None, (read(folder / n) for n in ("GNUmakefile", "makefile", "Makefile"))), ""
    )
    return (
        "make test"
        if re.search(r"(?m)^(?:[\w./-]+ +)*test(?: +[\w./-]+)* *::?(?![:=])", text)
        else None
    )


def _python(folder: Path) -> str | None:
    tests, wants_pytest = list(_test_files(folder)), _wants_pytest(folder)
    is_django = "django" in read(folder / "manage.py").lower()
    if not (tests or wants_pytest or is_django):
        return None
    python, has_pytest = _interpreter(folder)
    # Without settings of its own, pytest cannot set Django up.
    if is_django and not wants_pytest:
        return f"{python} manage.py test"
    # unittest would pass over tests that are plain functions, and call the rest a success.
    if has_pytest or not _suit_unittest(folder, tests):
        return f"{python} -m pytest"
    return f"{python} -m unittest " + shlex.join(["discover", *_discovery(folder, tests)])


def _interpreter(folder: Path) -> tuple[str, bool]:
    """How the project's Python is started, and whether it has pytest."""
    env = overlay.outer_env()
    main, dir = _main_checkout(folder)
    programs = interpreter.candidates(main, dir, env)
    has_pytest = bool(programs) and _has_pytest(programs[0])
    for manager, python in _MANAGERS.items():
        lock = folder / f"{manager}.lock"
        if lock.is_file() and shutil.which(manager, path=env.get("PATH")):
            by_hand = has_pytest and programs[0].is_relative_to(main)
            return python, by_hand or bool(re.search(r'(?m)^name = "pytest"', read(lock)))
    return "python3" if programs and programs[0].name == "python3" else "python", has_pytest


def _wants_pytest(folder: Path) -> bool:
    settings = ((folder / name, mark) for name, mark in _PYTEST_SETTINGS.items())
    return any(path.is_file() and mark in read(path) for path, mark in settings)


def _test_files(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        searched = (name for name in folders if name[0] != "." and name not in _NOT_SEARCHED)
        folders[:] = sorted(
            name for name in searched if not interpreter.is_venv(Path(parent, name))
        )
        found = (Path(parent, name) for name in sorted(names) if _TEST_FILE.fullmatch(name))
        yield from (path.relative_to(folder) for path in found)


def _main_checkout(folder: Path) -> tuple[Path, str]:
    """Where the environment is borrowed from, and `folder` relative to its own checkout."""
    folder = folder.resolve()
    root = next((up for up in (folder, *folder.parents) if lookup.git_dir(str(up))), folder)
    common = lookup.common_dir(str(root)) or scratch.lender(root)
    return Path(common).parent if common else root, str(folder.relative_to(root))


def _has_pytest(python: Path) -> bool:
    prefix, real = python.parent.parent, python.resolve()
    settings = interpreter.venv_settings(prefix)
    if settings and settings.get("include-system-site-packages") != "true":
        return any(prefix.glob("lib/*/site-packages/pytest"))
    if python.parent.name == "shims":  # which Python a version manager picks is not written here
        return (python.parent / "pytest").exists()
    version = real.name if "." in real.name else "python3*"
    places = (prefix, real.parent.parent, prefix / "local", Path.home() / ".local")
    patterns = (f"lib/{version}/*-packages/pytest", "lib/python3/dist-packages/pytest")
    return any(any(place.glob(pattern)) for place in places for pattern in patterns)


def _suit_unittest(folder: Path, tests: list[Path]) -> bool:
    texts = [read(folder / path) for path in tests]
    for_pytest = re.compile(
        r"(?m)^(?:(?:async )?def test_|(?:import|from) pytest\b|class Test\w*:)"
    )
    return any("unittest" in text for text in texts) and not any(map(for_pytest.search, texts))


def _discovery(folder: Path, tests: list[Path]) -> list[str]:
    """unittest descends only into packages, so it is started at or above the tests' own."""

    def top(path: Path) -> Path:
        while path.parts and (folder / path / "__init__.py").is_file():
            path = path.parent
        return path

    tops = [top(path.parent) for path in tests]
    start = max(tops, key=tops.count)
    only_suffixed = not any(path.name.startswith("test") for path in tests)
    return [*(["-s", str(start)] if start.parts else []), *(["-p", "*_test.py"] * only_suffixed)]
