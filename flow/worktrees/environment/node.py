"""Give a checkout the main checkout's `node_modules`, with workspace links turned towards it.

A worktree gets a copy, since an agent installs and edits there. A scratch checkout is supplied
anew for each run, so it gets a link for each package.
"""

import json
import os
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from flow.progress import Progress
from flow.store.lenient import read
from flow.worktrees.environment.target import Target, hide

MODULES = "node_modules"
_CACHES = {".cache", ".gitignore", ".tmp", ".vite", ".vite-temp", ".vitest"}
_NEEDS = ("dependencies", "optionalDependencies", "peerDependencies")


def folders(target: Target) -> list[Path]:
    """Every `node_modules` of the main checkout, relative to it."""
    found = (Path(extra) for extra in target.extras if MODULES in extra)
    return [path for path in found if path.name == MODULES and (target.repo.main / path).is_dir()]


def supply(
    target: Target,
    progress: Progress,
    *,
    outside: Path | None = None,
    copy: bool = False,
    fill: bool = False,
) -> None:
    """`outside` has its own install. With `fill`, a folder that a build has begun is completed."""
    links = target.is_scratch and not copy
    for folder in folders(target):
        source, place = target.repo.main / folder, target.checkout / folder
        is_taken = os.path.lexists(place) and not (links and fill and place.is_dir())
        is_own = outside is not None and folder.is_relative_to(outside)
        if is_taken or is_own or not place.parent.is_dir() or place != place.resolve():
            continue
        if links:
            hide(place)
            _link_packages(target, source, place)
        else:
            progress.action(f"Copying {folder}")
            _copy_whole(target, source, place)


def entries(modules: Path) -> Iterator[Path]:
    """Each package, and what the package manager keeps beside them."""
    for name in sorted(set(os.listdir(modules)) - _CACHES):
        if name.startswith("@") and (modules / name).is_dir():
            yield from sorted((modules / name).iterdir())
        else:
            yield modules / name


def _link_packages(target: Target, source: Path, place: Path) -> None:
    found = {str(path.relative_to(source)): path for path in entries(source)}
    own = {name for name, path in found.items() if path.is_symlink() and target.moved(path)}
    # Node follows a link before it looks for a package's own dependencies.
    copied = _dependents(own, found) | {".bin"}
    for name, path in found.items():
        if os.path.lexists(place / name):
            continue
        if "/" in name:
            (place / name).parent.mkdir(exist_ok=True)
        if name in copied or path.is_symlink() or not path.is_dir():
            _copy(target, path, place / name)
        else:
            (place / name).symlink_to(path)


def _dependents(names: set[str], packages: dict[str, Path]) -> set[str]:
    needs = {name: _needs(path) for name, path in packages.items()} if names else {}
    reached = set(names)
    while more := {name for name, wanted in needs.items() if wanted & reached} - reached:
        reached |= more
    return reached


def _needs(package: Path) -> set[str]:
    try:
        manifest = json.loads(read(package / "package.json"))
        return {name for key in _NEEDS for name in manifest.get(key) or ()}
    except (ValueError, AttributeError):
        return set()


def _copy_whole(target: Target, source: Path, place: Path) -> None:
    """Appears all at once, so that a copy that was cut short is never taken for the agent's."""
    with tempfile.TemporaryDirectory(prefix=f".{MODULES}-", dir=place.parent) as name:
        hide(draft := Path(name))
        for path in source.iterdir():
            if path.name not in _CACHES:
                _copy(target, path, draft / path.name)
        shutil.copymode(source, draft)
        if not os.path.lexists(place):
            draft.rename(place)


def _copy(target: Target, source: Path, place: Path) -> None:
    from reflink_copy import reflink_or_copy

    if source.is_symlink():
        place.symlink_to(_destination(target, source))
    elif source.is_dir():
        place.mkdir()
        for path in source.iterdir():
            _copy(target, path, place / path.name)
    elif source.is_file():
        reflink_or_copy(source, place)
        shutil.copymode(source, place)


def _destination(target: Target, link: Path) -> str:
    """Where the checkout's copy of a link leads."""
    main, written = target.repo.main, os.readlink(link)
    named = Path(os.path.normpath(link.parent / written))
    if named.is_relative_to(main) and MODULES in named.relative_to(main).parts:
        return os.path.relpath(named, link.parent)
    if moved := target.moved(link):
        return os.path.relpath(moved, target.checkout / link.parent.relative_to(main))
    return os.path.realpath(link)
