import time
from collections.abc import Callable


def wait_until(condition: Callable[[], object], seconds: float) -> bool:
    """Asks often at first, since most documents take under a second."""
    started = time.monotonic()
    while not condition():
        waited = time.monotonic() - started
        if waited >= seconds:
            return False
        time.sleep(min(0.02 + waited / 20, 0.5))
    return True
