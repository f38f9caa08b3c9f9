"""The runners of Django, Go and Rust."""

from flow.proof.runners.base import Runner
from flow.proof.runners.cargo import Cargo
from flow.proof.runners.go import Go
from flow.proof.runners.python import Django

RUNNERS: tuple[type[Runner], ...] = (Django, Go, Cargo)
