"""Which installer put bugfix-flow here, from what source, and how to ask it again.

The project is in no package index, where its name could be anybody's. So each command here
installs from the recorded source.
"""

import json
import site
import sys
import tomllib
from dataclasses import dataclass, field
from importlib import metadata
from pathlib import Path
from typing import Any, Literal
from urllib.parse import unquote, urlsplit

NAME = "bugfix-flow"
Installer = Literal["pipx", "uv tool", "uv pip", "pip"]


@dataclass(frozen=True)
class Installation:
    installer: Installer
    origin: dict[str, Any]  # its direct_url.json; empty if it came from an index
    version: str = ""
    extras: tuple[str, ...] = ()
    flags: tuple[str, ...] = ()  # with `env`, what points the installer at this very copy
    env: dict[str, str] = field(default_factory=dict)

    @property
    def commit(self) -> str | None:
        return str(self.origin.get("vcs_info", {}).get("commit_id", "")) or None

    @property
    def editable(self) -> bool:
        return bool(self.origin.get("dir_info", {}).get("editable"))

    @property
    def local(self) -> Path | None:
        """The folder or the archive on this machine that it was built from."""
        url = urlsplit(self.origin.get("url", ""))
        if url.scheme != "file" or self.commit:
            return None
        return Path(unquote(url.path), self.origin.get("subdirectory", ""))


def current() -> Installation:
    own, prefix = metadata.distribution(NAME), Path(sys.prefix)
    origin = json.loads(own.read_text("direct_url.json") or "{}")
    extras = ("mcp",) if any(metadata.distributions(name="mcp")) else ()
    facts = (origin, own.version, extras)
    if (record := prefix / "pipx_metadata.json").exists():
        suffix = json.loads(record.read_bytes())["main_package"].get("suffix")
        flags = (f"--suffix={suffix}",) if suffix else ()
        return Installation("pipx", *facts, flags, {"PIPX_HOME": str(prefix.parents[1])})
    if (record := prefix / "uv-receipt.toml").exists():
        env = {"UV_TOOL_DIR": str(prefix.parent)}
        for entry in tomllib.loads(record.read_text("utf-8"))["tool"].get("entrypoints", [])[:1]:
            env["UV_TOOL_BIN_DIR"] = str(Path(entry["install-path"]).parent)
        return Installation("uv tool", *facts, env=env)
    if (own.read_text("INSTALLER") or "").strip() == "uv":
        return Installation("uv pip", *facts, ("--python", sys.executable))
    for_user = str(own.locate_file("")) == site.getusersitepackages()
    return Installation("pip", *facts, ("--user",) if for_user else ())


def with_extra(it: Installation, extra: str) -> list[str]:
    """The command that adds an extra to the code that is installed now."""
    return [*_install(it), *_requirement(it, sorted({*it.extras, extra}), it.commit)]


def upgrade(it: Installation) -> list[list[str]]:
    """The commands that install what the source holds now, even under the same version number."""
    if it.installer == "uv tool":  # its receipt has the source, the extras and any `--with`
        return [["uv", "tool", "upgrade", "--reinstall-package", NAME, NAME]]
    install = [*_install(it), *_requirement(it, list(it.extras), None)]
    if it.installer == "uv pip":
        return [[*install, "--upgrade-package", NAME, "--reinstall-package", NAME]]
    if it.installer == "pip":  # forcing the first would also reinstall what others depend on
        return [install, [*install, "--force-reinstall", "--no-deps"]]
    return [install]


def _install(it: Installation) -> list[str]:
    return {
        "pipx": ["pipx", "install", "--force"],
        "uv tool": ["uv", "tool", "install", "--force"],
        "uv pip": ["uv", "pip", "install"],
        "pip": [sys.executable, "-m", "pip", "install"],
    }[it.installer] + list(it.flags)


def _requirement(it: Installation, extras: list[str], commit: str | None) -> list[str]:
    wanted = f"[{','.join(extras)}]" if extras else ""
    if not (url := it.origin.get("url")):
        return [f".{wanted}"]
    if it.local:
        return [*["--editable"] * it.editable, f"{it.local}{wanted}"]
    if vcs := it.origin.get("vcs_info"):
        revision = vcs.get("requested_revision") or commit
        url = f"{vcs['vcs']}+{url}" + (f"@{revision}" if revision else "")
    if folder := it.origin.get("subdirectory"):
        url += f"#subdirectory={folder}"
    return [f"{NAME}{wanted} @ {url}"]
