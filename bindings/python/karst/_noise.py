from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _convert, _native, _structs
from ._convert import Point
from ._errors import InputError

# Python runs between two pieces of this size, and so sees Ctrl-C.
_PIECE = 2**22


def _noise(
    kind: str,
    dimensions: int,
    seed: int,
    octaves: int,
    ridged: bool,
    lacunarity: float,
    gain: float,
) -> Any:
    return _structs.Noise(
        _convert.seed_of(seed),
        _convert.choice(kind, "noise", ("perlin", "simplex", "cellular")),
        dimensions,
        _convert.whole(octaves, "octaves", 1, 16),
        bool(ridged),
        lacunarity,
        gain,
    )


def _scale(scale: float) -> float:
    if not 1e-20 <= scale <= 1e20:
        raise InputError(f"`scale` is {scale}", "give the size of the features, from 1e-20 to 1e20")
    return float(scale)


def noise(
    kind: str,
    shape: Sequence[int],
    scale: float = 50,
    seed: int = 0,
    *,
    origin: Point | None = None,
    octaves: int = 1,
    ridged: bool = False,
    lacunarity: float = 2,
    gain: float = 0.5,
) -> NDArray[np.float32]:
    """A grid of "perlin", "simplex" or "cellular" noise, in two or three dimensions.

    It is indexed [x, z] or [x, y, z], and has what a recipe's `simplex(x / scale, z / scale)` gives
    for the voxels from `origin` on. So features are about `scale` samples across. Values run from
    -1 to 1, and plain cellular ones from 0. They are the same on every machine. Voxels are
    sampled at their centres, so `noise_at` gives the same for each index plus 0.5.
    """
    sides = [_convert.whole(side, "shape", 0) for side in shape]
    if len(sides) not in (2, 3):
        raise InputError(f"`shape` is {tuple(sides)}", "give two or three sides")
    settings = _noise(kind, len(sides), seed, octaves, ridged, lacunarity, gain)
    first = _convert.reals([0] * len(sides) if origin is None else origin, "origin", len(sides))
    values = _convert.room_for(sides, np.float32)
    if values.size == 0:
        return _convert.by_axes(values, len(sides))
    axes = [
        (start + 0.5 + np.arange(side)) / _scale(scale)
        for start, side in zip(first, sides, strict=True)
    ]
    x, y, z = axes if len(axes) == 3 else (axes[0], np.zeros(1), axes[1])
    # Whole layers where several fit in a piece, and else rows of one.
    layers, rows = max(_PIECE // (x.size * z.size), 1), max(_PIECE // x.size, 1)
    grid = values.reshape(y.size, z.size, x.size)
    for j in range(0, y.size, layers):
        for k in range(0, z.size, rows):
            piece = grid[j : j + layers, k : k + rows]
            size = _convert.wholes(_convert.by_axes(piece).shape, "shape")
            _native.noise_axes(settings, x, y[j:], z[k:], size, piece)
    return _convert.by_axes(values, len(sides))


def noise_at(
    kind: str,
    points: ArrayLike,
    scale: float = 1,
    seed: int = 0,
    *,
    octaves: int = 1,
    ridged: bool = False,
    lacunarity: float = 2,
    gain: float = 0.5,
) -> NDArray[np.float32]:
    """The same noise at any points, whose last axis has x and z, or x, y and z."""
    given = _convert.numbers(points, "points")
    if given.shape[-1:] not in ((2,), (3,)):
        raise InputError(
            f"`points` has the shape {given.shape}", "give its last axis 2 or 3 numbers"
        )
    dimensions = given.shape[-1]
    settings = _noise(kind, dimensions, seed, octaves, ridged, lacunarity, gain)
    listed = given.reshape(-1, dimensions)
    values = np.empty(len(listed), np.float32)
    for first in range(0, len(listed), _PIECE):
        piece = np.require(listed[first : first + _PIECE], np.float64, ["C", "A"])
        if dimensions == 2:
            piece = np.ascontiguousarray(np.insert(piece, 1, 0, axis=1))
        _native.noise_points(
            settings, piece if scale == 1 else piece / _scale(scale), len(piece), values[first:]
        )
    return values.reshape(given.shape[:-1])
