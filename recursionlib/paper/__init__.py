"""The paper's own analysis: its grammars, its tables and its claims."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from recursionlib.paper.study import Study as Study
    from recursionlib.paper.study import replicate as replicate

__all__ = ["Study", "replicate"]


def __getattr__(name: str) -> Any:
    """Imported on first use, so that loading B-CFG does not wait for the engine."""
    if name not in __all__:
        raise AttributeError(f"module 'recursionlib.paper' has no attribute {name!r}")
    from recursionlib.paper import study

    return getattr(study, name)
