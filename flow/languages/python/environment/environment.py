"""A checkout borrows the user's Python through an overlay, or gets its own from `uv.lock`."""

import contextlib
import os
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path

from flow.checkouts.checkout import Checkout, named_upwards, stamp
from flow.checkouts.recipe import Recipe
from flow.errors import FlowError
from flow.languages.python.environment import import_roots, interpreter, test_dependencies, uv, venv
from flow.languages.python.environment.extensions import recipe as extensions
from flow.languages.python.environment.interpreter import Python
from flow.languages.python.environment.supply import PythonSupply
from flow.languages.shared.environment import Env, Environment, Original, Prepared
from flow.languages.shared.places import Places


class PythonEnvironment(Environment):
    supply = PythonSupply
    search_paths = ("PYTHONPATH",)
    launchers = (r"python[\d.]*", "uvx?", "pipx")
    compiling_manifests = ("setup.py", "pyproject.toml")
    install_folders = interpreter.VENV_NAMES
    unwatched_folders = (".venv", "__pycache__")
    own_git_folders = (venv.NAME,)
    places = Places(
        caches=(".local/share/uv/python",),
        cache_variables=("UV_PYTHON_INSTALL_DIR", "PYTHONPYCACHEPREFIX", "PYTEST_DEBUG_TEMPROOT"),
        cache_settings={
            ".config/pip/pip.conf": r"(?m)^cache-dir *= *(.+)",
            ".config/uv/uv.toml": r'(?m)^cache-dir *= *"(.+)"',
        },
        logins=(".pypirc", ".config/pypoetry/auth.toml", ".local/share/uv/credentials"),
        login_words=("INDEX", "HTTP_BASIC"),
    )

    def claims_folder(self, checkout: Checkout) -> bool:
        return checkout.tracks(*import_roots.PROJECT_FILES)

    def install_recipe(self, checkout: Checkout, env: Env, *, is_guest: bool) -> Recipe | None:
        return uv.recipe(checkout, env)

    def native_build_recipe(self, checkout: Checkout, env: Env) -> Recipe | None:
        return extensions.recipe(checkout, env)

    def install_inputs(self, checkout: Checkout) -> list[str]:
        """Some editable installs list the packages that they found."""
        packages = sorted(path for path in checkout.tracked if path.endswith("/__init__.py"))
        return [path for path in packages if _is_top_package(path, checkout)]

    def follows_dependencies(self, main: Checkout, env: Env, *, is_guest: bool) -> bool:
        return uv.recipe(main, env) is not None

    def lend_test_dependencies(self, new: Prepared, old: Prepared, *, is_guest: bool) -> None:
        test_dependencies.lend(new, old)

    def deactivated(self, env: dict[str, str]) -> dict[str, str]:
        return venv.deactivated(env)

    def fingerprint(self, main: Checkout, env: Env) -> list[object]:
        python = _users_python(main, env)
        if python is None:
            return []
        return [python.prefix, python.version, stamp(python.executable), *python.packages()]

    def source_roots(self, main: Checkout, env: Env) -> Sequence[Path]:
        python = _users_python(main, env)
        if python is None:
            return ()
        return import_roots.find(main, python).roots

    def damage(self, main: Checkout, env: Env, original: Original) -> Iterator[str]:
        """The overlay takes ordinary installs. This sees those that name the user's Python."""
        python = _users_python(main, env)
        if python is None:
            return
        for install in interpreter.installs(python):
            if project := original(install.source):
                repair = interpreter.reinstall_command(python, project)
                yield (
                    f"Your environment {python.prefix} now has the project installed from "
                    f"{install.source}. Repair it with `{repair}`."
                )

    def provides(self, program: str, main: Path, dir: str, env: Env) -> bool:
        pythons = interpreter.candidates(main, dir, env)
        if not pythons:
            return False
        if program in ("python", "python3"):  # a run is given both names
            return True
        return shutil.which(program, path=os.fspath(pythons[0].parent)) is not None

    def users_environments(self, checkout: Checkout, env: Env) -> Iterator[Path]:
        """They may lie outside the main checkout, and in a cache, as Poetry's do."""
        main = checkout.repo.main
        for name in ("VIRTUAL_ENV", "CONDA_PREFIX"):
            if env.get(name):
                yield Path(env[name])
        yield from named_upwards(main, checkout.dir, interpreter.VENV_NAMES)
        if interpreter.is_used_in(checkout):
            with contextlib.suppress(FlowError):
                pythons = interpreter.candidates(main, checkout.dir, env)
                yield from filter(interpreter.is_venv, (one.parent.parent for one in pythons))

    def scratch_caches(self, checkout: Checkout) -> list[Path]:
        return [venv.bytecode_folder(checkout)]


def _users_python(main: Checkout, env: Env) -> Python | None:
    """A bare repository has no files to tell its language by."""
    if main.repo.bare or interpreter.is_used_in(main):
        return interpreter.find(main.repo, main.dir, env)
    return None


def _is_top_package(init_file: str, checkout: Checkout) -> bool:
    return str(Path(init_file).parent.parent / "__init__.py") not in checkout.tracked


ENVIRONMENT = PythonEnvironment()
