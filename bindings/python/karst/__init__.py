"""Voxel terrain, noise, marching cubes and greedy meshing, on NumPy arrays.

Space is right-handed with +Y up, and a voxel is a metre. Arrays of voxels are indexed [x, y, z].
Every call releases the GIL while it works, and a long one stops on Ctrl-C.
"""

from . import _native
from ._errors import Error, InputError, WorldWarning
from ._importing import import_file
from ._meshing import BlockMesh, Surface, marching_cubes, mesh_blocks
from ._noise import noise, noise_at
from ._records import (
    Body,
    Changes,
    ChunkMesh,
    Collider,
    Hit,
    Instance,
    LodNode,
    Material,
    Planting,
    Sky,
)
from ._world import KEEP, Viewer, World

__version__: str = _native.version().decode()

__all__ = [
    "KEEP",
    "BlockMesh",
    "Body",
    "Changes",
    "ChunkMesh",
    "Collider",
    "Error",
    "Hit",
    "InputError",
    "Instance",
    "LodNode",
    "Material",
    "Planting",
    "Sky",
    "Surface",
    "Viewer",
    "World",
    "WorldWarning",
    "import_file",
    "marching_cubes",
    "mesh_blocks",
    "noise",
    "noise_at",
]
