"""What a world answers, as plain Python values and arrays of their own."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _structs
from ._convert import array_at

Triple: TypeAlias = tuple[float, float, float]
Cell: TypeAlias = tuple[int, int, int]

PARTS = ("solid", "cutout", "glass", "liquid", "plant", "smooth")
_KINDS = ("came", "changed", "recolored", "went")


class Material(NamedTuple):
    name: str
    part: str | None
    """How it is drawn: solid, cutout, glass, liquid, plant or smooth. Air has None."""
    colors: tuple[Cell, Cell, Cell]
    """sRGB of the top, a side and the bottom."""
    emit: Cell


class Hit(NamedTuple):
    voxel: Cell
    normal: Triple
    """Zeros if it began inside something."""
    distance: float
    material: int


class Sky(NamedTuple):
    """Linear colours, as in karst_sky."""

    towards_sun: Triple
    towards_light: Triple
    direct: Triple
    ambient: Triple
    zenith: Triple
    horizon: Triple
    extinction: Triple
    sea: Triple
    clouds: float
    has_sky: bool


@dataclass
class Body:
    """It walks, swims and flies as a player does, at any size from 0.05 to 32 m."""

    feet: Triple
    width: float = 0.6
    height: float = 1.8
    flying: bool = False
    rising: float = 0
    grounded: bool = False
    swimming: bool = False
    _unspent: float = field(default=0, repr=False)
    _wants_jump: bool = field(default=False, repr=False)


class ChunkMesh(NamedTuple):
    """A karst_change. The first three arrays have the fields of the C API's structs."""

    kind: str
    """came, changed, recolored (with only `colors`) or went (with no arrays)."""
    chunk: Cell
    """Times 32, the corner from which its positions count."""
    vertices: NDArray[np.void]
    colors: NDArray[np.void]
    blends: NDArray[np.void]
    parts: dict[str, NDArray[np.uint32]]
    """The triangles of each part that has any."""


class LodNode(NamedTuple):
    """A karst_lod_change: a cube of 2^level chunks a side."""

    kind: str
    chunk: Cell
    level: int
    vertices: NDArray[np.void]
    faces: NDArray[np.uint32]
    boxes: NDArray[np.void]
    morph_range: tuple[float, float]
    canopy_range: tuple[float, float]


class Collider(NamedTuple):
    kind: str
    chunk: Cell
    vertices: NDArray[np.float32]
    faces: NDArray[np.uint32]
    materials: NDArray[np.uint16]


class Instance(NamedTuple):
    position: Triple
    scatter: str
    prefab: str
    yaw: float
    length: float
    radius: float
    random: int
    hangs: bool
    has_voxels: bool


class Planting(NamedTuple):
    kind: str
    chunk: Cell
    instances: list[Instance]


class Changes(NamedTuple):
    meshes: list[ChunkMesh]
    horizon: list[LodNode]
    colliders: list[Collider]
    plantings: list[Planting]


def plain(parts: Any) -> Any:
    """A C array as a tuple."""
    return tuple(parts)


def hit_of(hit: Any) -> Hit | None:
    return (
        Hit(plain(hit.voxel), plain(hit.normal), hit.distance, hit.material)
        if hit.material
        else None
    )


def _each(struct: Any, address: int, count: int) -> Any:
    return (struct * count).from_address(address) if count else []


def _records(struct: Any, address: int, count: int) -> NDArray[Any]:
    return array_at(address, np.dtype(struct), (count if address else 0,))


def _faces(change: Any) -> NDArray[Any]:
    return array_at(change.indices, np.uint32, (change.index_count // 3, 3))


def _mesh(change: Any) -> ChunkMesh:
    parts = np.split(_faces(change), [end // 3 for end in change.part_ends])
    return ChunkMesh(
        _KINDS[change.kind],
        plain(change.chunk),
        _records(_structs.Vertex, change.vertices, change.vertex_count),
        _records(_structs.Color, change.colors, change.vertex_count),
        _records(_structs.Blend, change.blends, change.vertex_count),
        {name: faces for name, faces in zip(PARTS, parts, strict=False) if len(faces)},
    )


def _node(change: Any) -> LodNode:
    return LodNode(
        _KINDS[change.kind],
        plain(change.chunk),
        change.level,
        _records(_structs.LodVertex, change.vertices, change.vertex_count),
        _faces(change),
        _records(_structs.LodBox, change.boxes, change.box_count),
        plain(change.morph_range),
        plain(change.canopy_range),
    )


def _collider(change: Any) -> Collider:
    return Collider(
        _KINDS[change.kind],
        plain(change.chunk),
        array_at(change.positions, np.float32, (change.vertex_count, 3)),
        _faces(change),
        array_at(change.materials, np.uint16, (change.index_count // 3,)),
    )


def _planting(change: Any) -> Planting:
    instances = [
        Instance(
            plain(one.position),
            one.scatter.decode(),
            one.prefab.decode(),
            one.yaw,
            one.length,
            one.radius,
            one.random,
            bool(one.flags & 1),
            bool(one.flags & 2),
        )
        for one in _each(_structs.Instance, change.instances, change.count)
    ]
    return Planting(_KINDS[change.kind], plain(change.chunk), instances)


def changes_of(polled: Any) -> Changes:
    return Changes(
        [_mesh(one) for one in _each(_structs.Change, polled.meshes, polled.mesh_count)],
        [_node(one) for one in _each(_structs.LodChange, polled.horizon, polled.horizon_count)],
        [
            _collider(one)
            for one in _each(_structs.Collider, polled.colliders, polled.collider_count)
        ],
        [
            _planting(one)
            for one in _each(_structs.Planting, polled.plantings, polled.planting_count)
        ],
    )
