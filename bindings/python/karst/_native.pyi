from collections.abc import Callable
from typing import Any

REPORT: int

def __getattr__(name: str) -> Callable[..., Any]: ...
