"""Seeds that depend on no order of jobs nor number of cores."""

import hashlib
import json


def derive_seed(*parts: object) -> int:
    """A seed that depends on `parts` alone."""
    return int.from_bytes(hashlib.sha256(json.dumps(parts).encode()).digest()[:4]) >> 1
