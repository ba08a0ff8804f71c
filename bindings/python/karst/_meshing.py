import ctypes
import weakref
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _convert, _native, _structs
from ._convert import Point
from ._errors import InputError

_TYPES = [np.dtype(code) for code in ("u1", "i1", "u2", "i2", "u4", "i4", "u8", "i8", "f4", "f8")]
# A smaller mesh is copied, so that it does not keep a mesher's working memory alive.
_LEAST_KEPT_VERTICES = 100_000


class Surface(NamedTuple):
    vertices: NDArray[np.float32]
    """(V, 3)."""
    faces: NDArray[np.int32]
    """(F, 3), anticlockwise from outside."""
    normals: NDArray[np.float32]
    """(V, 3), of length 1 and outwards."""


class BlockMesh(NamedTuple):
    vertices: NDArray[np.float32]
    """(V, 3): four for each rectangle."""
    faces: NDArray[np.int32]
    """(F, 3), anticlockwise from outside: two for each rectangle."""
    materials: NDArray[Any]
    """(F,): each face's label."""
    normals: NDArray[np.float32]
    """(V, 3)."""


class _Mesher:
    def __init__(self) -> None:
        handle = _structs.address()
        _native.create_mesher(handle)
        self.handle = handle.value
        # Arrays may still be read while Python exits.
        weakref.finalize(self, _native.destroy_mesher, self.handle).atexit = False  # type: ignore[misc]
        _native.set_mesher_progress(self.handle, _native.REPORT, None)


_idle: list[_Mesher] = []


def _mesh(
    function: Any, volume: NDArray[Any], options: Any, *has_labels: bool
) -> list[NDArray[Any]]:
    """Returns the vertices, the faces, the normals, and any labels."""
    array = _structs.Array(
        volume.ctypes.data,
        _TYPES.index(volume.dtype),
        _convert.wholes(volume.shape, "shape"),
        volume.strides,
    )
    try:
        mesher = _idle.pop()
    except IndexError:
        mesher = _Mesher()
    surface, labels = _structs.Surface(), [ctypes.c_size_t() for _ in has_labels]
    function(mesher.handle, array, options, surface, *labels)
    if surface.vertex_count >= 2**31:
        raise InputError("the mesh has more than the limit of 2^31 vertices", "mesh it in parts")
    owner = mesher if surface.vertex_count >= _LEAST_KEPT_VERTICES else None
    points, faces = (surface.vertex_count, 3), (surface.index_count // 3, 3)
    parts = [
        _convert.array_at(surface.positions, np.float32, points, owner),
        _convert.array_at(surface.indices, np.int32, faces, owner),
        _convert.array_at(surface.normals, np.float32, points, owner),
        *(_convert.array_at(one.value, volume.dtype, faces[:1], owner) for one in labels),
    ]
    if owner is None and volume.size < 2**24 and not _idle:
        _idle.append(mesher)
    return parts


def _readable(volume: NDArray[Any]) -> NDArray[Any]:
    """The same array, unless its type is one that Karst cannot read."""
    if volume.dtype.kind == "f" and volume.dtype.itemsize not in (4, 8):
        return volume.astype(np.float32 if volume.dtype.itemsize < 4 else np.float64)
    if volume.dtype.kind == "b":
        return volume.view(np.uint8)
    return volume.astype(volume.dtype.newbyteorder("="), copy=False)


def _options(spacing: Point, level: float = 0, flags: int = 0) -> Any:
    steps = _convert.reals(spacing, "spacing")
    if not all(step > 0 for step in steps):
        raise InputError(f"`spacing` is {tuple(steps)}", "give three numbers above 0")
    if not isinstance(level, Real):
        raise TypeError(f"`level` must be a number, and not {level!r}")
    return _structs.MeshOptions(level, steps, 0, flags)


def marching_cubes(
    volume: ArrayLike, level: float = 0.0, spacing: Point = (1, 1, 1), *, inside: str = "above"
) -> Surface:
    """The surface on which a volume has the value `level`, as vertices, faces and normals.

    As in scikit-image, `volume[i, j, k]` lies at `(i, j, k) * spacing`. Samples "above" the level
    are inside; say "below" for a signed distance field. The mesh is closed, except where it meets
    the volume's border, and is empty if no sample is on the other side. The volume may be of any
    real type and order, with 2 or more samples along each axis and up to 2^30 in all, each finite.
    """
    samples = _readable(_convert.numbers(volume, "volume", 3))
    options = _options(spacing, level, _convert.choice(inside, "inside", ("above", "below")))
    return Surface(*_mesh(_native.mesh_isosurface, samples, options))


def mesh_blocks(labels: ArrayLike, spacing: Point = (1, 1, 1)) -> BlockMesh:
    """The visible faces of blocks, merged into rectangles of one label.

    0 is empty, as is all outside the array. `labels[i, j, k]` fills the cube from `(i, j, k)` to
    `(i + 1, j + 1, k + 1)`, times `spacing`. There may be any number of different labels.
    """
    given = _convert.numbers(labels, "labels", 3)
    if given.dtype.kind == "f":
        if not np.all((np.abs(given, dtype=np.float64) < 2.0**63) & (given == np.floor(given))):
            raise InputError("`labels` has a value that is not a whole number", "round them first")
        given = given.astype(np.int64)
    vertices, faces, normals, materials = _mesh(
        _native.mesh_cubes, _readable(given), _options(spacing), True
    )
    return BlockMesh(vertices, faces, materials, normals)
