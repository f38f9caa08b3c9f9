"""Short names for values. Folders and stored keys are named so, and must stay as they are."""

import hashlib


def digest(value: object, length: int = 12) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:length]
