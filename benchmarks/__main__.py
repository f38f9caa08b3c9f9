"""python -m benchmarks [NAME...]: print each ratio beside its target."""

import importlib
import os
import platform
import sys
import tempfile
from pathlib import Path

from tests import downloads  # noqa: F401 - it notes the real environment
from tests.support import user_environment

NAMES = sorted(
    path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*.py")
)


def main(chosen):
    if unknown := set(chosen) - set(NAMES):
        sys.exit(f"No benchmark is named {', '.join(unknown)}. Choose from: {', '.join(NAMES)}.")
    print(f"{platform.system()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    modules = [importlib.import_module(f"benchmarks.bench_{name}") for name in chosen or NAMES]
    for module in modules:
        with tempfile.TemporaryDirectory(prefix="bugfix-flow-bench-") as temporary:
            folder = Path(temporary).resolve()
            env = user_environment(folder / "home")
            os.environ.clear()
            os.environ.update(env)
            for line in module.run(folder):
                print(line, flush=True)


main(sys.argv[1:])
