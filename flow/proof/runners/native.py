"""The runners of Django, Go and Rust."""

from flow.proof.runners.base import Runner

RUNNERS: tuple[type[Runner], ...] = ()
