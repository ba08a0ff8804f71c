import ctypes

from . import _convert, _native, _structs
from ._convert import Path, Point, Progress, Voxel

_USE_SEED, _SMOOTH_GROUND, _BIG_ENDIAN = 1, 16, 32


def import_file(
    path: Path,
    output: Path,
    *,
    seed: int | None = None,
    recipe: Path | None = None,
    blocks: Path | None = None,
    at: Voxel = (0, 0, 0),
    spacing: float = 0,
    height: float = 0,
    exaggerate: float = 0,
    smooth: bool = False,
    size: Voxel = (0, 0),
    big_endian: bool = False,
    encoding: str | None = None,
    clearance: Point = (0, 0),
    progress: Progress | None = None,
) -> list[str]:
    """Makes a saved world of a model, a heightmap or a cave survey, as `karst import` does.

    The options are that command's, and 0 leaves one out. It never overwrites a file, and returns
    what you should know of the result, a sentence each.
    """
    options = _structs.ImportOptions(
        seed=_convert.seed_of(0 if seed is None else seed),
        flags=_USE_SEED * (seed is not None)
        | _SMOOTH_GROUND * bool(smooth)
        | _BIG_ENDIAN * bool(big_endian),
        recipe=None if recipe is None else _convert.path(recipe, "recipe"),
        blocks=None if blocks is None else _convert.path(blocks, "blocks"),
        at=_convert.wholes(at, "at"),
        size=_convert.wholes(size, "size", 2),
        encoding=None if encoding is None else _convert.text(encoding, "encoding"),
        spacing=spacing,
        height=height,
        exaggerate=exaggerate,
        clearance=_convert.reals(clearance, "clearance", 2),
    )
    notes = ctypes.create_string_buffer(2**22)
    listener = None if progress is None else id(progress)
    getattr(_native, "import")(
        _convert.path(path),
        _convert.path(output, "output"),
        options,
        _native.REPORT,
        listener,
        notes,
        len(notes),
    )
    return notes.value.decode(errors="replace").splitlines()
