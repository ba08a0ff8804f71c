import ctypes
import json
import weakref
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import count, takewhile
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _convert, _native, _records, _structs
from ._convert import Path, Point, Progress, Voxel
from ._errors import InputError
from ._handle import Handle
from ._records import Body, Changes, Hit, Material, Sky, plain

KEEP = 0xFFFF
"""In place of a material, it leaves a voxel alone."""

_USE_SEED, _READ_ONLY, _MERGE_FACES, _RECORD_EDITS = 1, 2, 4, 8
_TOOLS = ("blocks", "dig", "add", "smooth", "flatten", "paint", "stain", "blast")


def _options(seed: int | None, threads: int = 0, flags: int = 0) -> Any:
    return _structs.Options(
        _convert.seed_of(0 if seed is None else seed),
        _convert.whole(threads, "threads"),
        flags | _USE_SEED * (seed is not None),
    )


def _places(points: ArrayLike, width: int) -> NDArray[np.float64]:
    places = _convert.numbers(points, "points")
    if places.shape[-1:] != (width,):
        raise InputError(
            f"`points` has the shape {places.shape}", f"give its last axis {width} numbers"
        )
    return np.require(places, np.float64, ["C", "A"])


class Viewer:
    """From `World.add_viewer`. `World.poll` hands out what it sees."""

    def __init__(self, handle: Handle, number: int) -> None:
        self._handle = handle
        self._number = number

    def move(self, eye: Point, forward: Point = (0, 0, 0)) -> None:
        """What lies along `forward` comes sooner."""
        self._handle.call(
            _native.move_viewer,
            self._number,
            _convert.reals(eye, "eye"),
            _convert.reals(forward, "forward"),
        )

    def set_view(
        self, *, meshes: float = 0, horizon: float = 0, colliders: float = 0, instances: float = 0
    ) -> None:
        self._handle.call(
            _native.set_view, self._number, _structs.View(meshes, horizon, colliders, instances)
        )

    def remove(self) -> None:
        self._handle.call(_native.remove_viewer, self._number)


class World:
    """An endless world: a preset such as "overworld", a recipe (.toml) or a saved world (.karst).

    Only a saved world keeps its edits. A box is two opposite corner voxels, both included. A
    material is its name or its number, and an edit returns how many voxels changed in material or
    stain. Any thread may use a world, and calls take turns.
    """

    def __init__(
        self,
        name: Path = "overworld",
        seed: int | None = None,
        *,
        threads: int = 0,
        read_only: bool = False,
        record_edits: bool = False,
        merge_faces: bool = False,
    ) -> None:
        flags = (
            _READ_ONLY * bool(read_only)
            | _RECORD_EDITS * bool(record_edits)
            | _MERGE_FACES * bool(merge_faces)
        )
        self._start(
            Handle(_native.open, _convert.path(name, "name"), _options(seed, threads, flags))
        )

    def _start(self, handle: Handle) -> None:
        self._handle = handle
        weakref.finalize(self, handle.close)
        handle.call(lambda world: None)  # The recipe's warnings come now.

    @classmethod
    def from_text(
        cls,
        recipe: str,
        seed: int | None = None,
        *,
        files: Mapping[str, bytes] | None = None,
        threads: int = 0,
        record_edits: bool = False,
        merge_faces: bool = False,
    ) -> Self:
        """A throw-away world of a recipe's text. With `files`, all that it names must be among
        them, and the disk is not read."""
        options = _options(
            seed, threads, _RECORD_EDITS * bool(record_edits) | _MERGE_FACES * bool(merge_faces)
        )
        text, world = _convert.text(recipe, "recipe"), cls.__new__(cls)
        if files is None:
            world._start(Handle(_native.open_text, text, options))
        else:
            contents = {
                _convert.path(name): bytes(memoryview(data)) for name, data in files.items()
            }
            listed = (_structs.File * len(contents))(
                *((name, data, len(data)) for name, data in contents.items())
            )
            world._start(Handle(_native.open_memory, text, listed, len(listed), options))
        return world

    @classmethod
    def create(cls, path: Path, recipe: Path = "overworld", seed: int | None = None) -> Self:
        """Makes a saved world of a preset or a recipe, and opens it. It never overwrites one."""
        _native.create(_convert.path(path), _convert.path(recipe, "recipe"), _options(seed))
        return cls(path)

    def save(self) -> None:
        """Returns once every edit is durable. Without it, edits are saved within a second."""
        self._handle.call(_native.save)

    def close(self) -> None:
        """Saves a saved world. Arrays that came from it stay valid."""
        self._handle.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *failure: object) -> None:
        self.close()

    def __reduce__(self) -> Any:
        raise TypeError("a World cannot be copied or pickled; open another, or send its snapshot()")

    @property
    def progress(self) -> Progress | None:
        """Is called as `progress(task, done)` in long calls. An exception from it cancels one."""
        return self._handle.progress

    @progress.setter
    def progress(self, function: Progress | None) -> None:
        if function is not None and not callable(function):
            raise TypeError(f"`progress` must be a function or None, and not {function!r}")
        self._handle.progress = function

    def _ask(self, result: Any, function: Any, *arguments: Any) -> Any:
        self._handle.call(function, *arguments, result)
        return result

    def _count(self, function: Any, *arguments: Any) -> int:
        return int(self._ask(ctypes.c_int64(), function, *arguments).value)

    def run(self, command: str) -> dict[str, Any]:
        """Runs one line of the console's language, and gives its answer."""
        answer = ctypes.c_char_p()
        with self._handle.use() as world:
            _native.command(world, _convert.text(command, "command"), answer)
            return dict(json.loads(answer.value or b"{}"))

    # Materials.

    @property
    def materials(self) -> list[str]:
        """Their names, by number. Air is 0, and a paste may add more."""
        with self._handle.use() as world:
            total = _native.material_count(world)
        return [self.describe(number).name for number in range(total)]

    def material(self, material: str | int) -> int:
        """Its number."""
        if not isinstance(material, str):
            return _convert.whole(material, "material", 0)
        return int(
            self._ask(
                ctypes.c_uint32(), _native.find_material, _convert.text(material, "material")
            ).value
        )

    def describe(self, material: str | int) -> Material:
        number, info = self.material(material), _structs.Material()
        with self._handle.use() as world:
            _native.describe_material(world, number, info)
            return Material(
                info.name.decode(),
                _records.PARTS[info.part] if info.part >= 0 else None,
                plain(map(plain, info.colors)),
                plain(info.emit),
            )

    def texture(
        self, material: str | int, facing: str = "side", size: int = 32
    ) -> NDArray[np.uint8]:
        """(size, size, 4) of sRGB and alpha, for the "top", a "side" or the "bottom"."""
        side = _convert.whole(size, "size", 1, 2048)
        pixels = np.empty((side, side, 4), np.uint8)
        self._handle.call(
            _native.material_texture,
            self.material(material),
            _convert.choice(facing, "facing", ("top", "side", "bottom")),
            side,
            pixels,
        )
        return pixels

    # Voxels.

    def _read(
        self, function: Any, first: Voxel, second: Voxel, dtype: DTypeLike, *channels: int
    ) -> NDArray[Any]:
        sides = _convert.corners(first, second)[1]
        values = _convert.room_for(sides, dtype, *channels)
        self._handle.call(function, _convert.box(first, second), values, int(np.prod(sides)))
        return _convert.by_axes(values)

    def read(self, first: Voxel, second: Voxel) -> NDArray[np.uint16]:
        """The materials of a box, indexed [x, y, z] from its lowest corner."""
        return self._read(_native.read, first, second, np.uint16)

    def densities(self, first: Voxel, second: Voxel) -> NDArray[np.float32]:
        """The metres by which each voxel's centre is inside smooth rock, from about -2 to 2."""
        return self._read(_native.read_densities, first, second, np.float32)

    def stains(self, first: Voxel, second: Voxel) -> NDArray[np.uint8]:
        """[x, y, z, 4]: sRGB and then 255, or zeros where it is clean."""
        return self._read(_native.read_stains, first, second, np.uint8, 4)

    def light(self, first: Voxel, second: Voxel) -> NDArray[np.uint8]:
        """[x, y, z, 4]: red, green, blue and sky, each 0 to 31."""
        return self._read(_native.read_light, first, second, np.uint8, 4)

    def write(
        self, corner: Voxel, materials: ArrayLike | str, densities: ArrayLike | None = None
    ) -> int:
        """Gives the box from `corner` up these materials, indexed [x, y, z], as one step to undo.

        `densities` places the surface of smooth rock, and makes air of it where they are 0 or less.
        With them, one material may stand for all.
        """
        kinds = _convert.numbers(
            self.material(materials) if isinstance(materials, str) else materials, "materials"
        )
        depths = None if densities is None else _convert.numbers(densities, "densities", 3)
        if depths is not None and kinds.ndim == 0:
            kinds = np.broadcast_to(kinds, depths.shape)
        if kinds.ndim != 3 or (depths is not None and depths.shape != kinds.shape):
            raise InputError(
                f"`materials` has the shape {kinds.shape}",
                "give three dimensions, the same as any densities have",
            )
        if kinds.dtype.kind == "f":
            raise TypeError(f"`materials` must hold whole numbers, and not {kinds.dtype}")
        if kinds.size == 0:
            return 0
        for extreme in (kinds.min(), kinds.max()):
            _convert.whole(int(extreme), "materials", 0, KEEP)
        low = list(_convert.wholes(corner, "corner"))
        box = _convert.box(
            low, [start + side - 1 for start, side in zip(low, kinds.shape, strict=True)]
        )
        if depths is not None:
            depths = np.moveaxis(depths, 0, 2)
            depths = np.require(
                depths if depths.dtype == np.float32 else np.clip(depths.astype(np.float64), -4, 4),
                np.float32,
                ["C", "A"],
            )
        return self._count(
            _native.write,
            box,
            np.require(np.moveaxis(kinds, 0, 2), np.uint16, ["C", "A"]),
            depths,
            kinds.size,
        )

    def fill(self, first: Voxel, second: Voxel, material: str | int) -> int:
        return self._count(_native.fill, _convert.box(first, second), self.material(material))

    def sphere(self, centre: Point, radius: float, material: str | int) -> int:
        return self._count(
            _native.sphere, _convert.reals(centre, "centre"), radius, self.material(material)
        )

    def brush(
        self,
        tool: str,
        centre: Point,
        radius: float,
        material: str | int | None = None,
        *,
        boxy: bool = False,
        color: Voxel | None = None,
        plane: tuple[Point, Point] | None = None,
    ) -> int:
        """One dab of blocks, dig, add, smooth, flatten, paint, stain or blast.

        A stain with no `color` washes. `plane` is a point and a normal to flatten towards; by
        default it is level, through the centre.
        """
        if material is None and tool in ("blocks", "add", "paint"):
            raise InputError(f"the tool {tool!r} needs a material", "give its name")
        point, normal = (centre, (0, 1, 0)) if plane is None else plane
        rgb = _convert.wholes((0, 0, 0) if color is None else color, "color")
        brush = _structs.Brush(
            _convert.choice(tool, "tool", _TOOLS),
            bool(boxy) | 2 * (color is None),
            _convert.reals(centre, "centre"),
            radius,
            self.material(material or 0),
            tuple(_convert.whole(part, "color", 0, 255) for part in rgb),
            0,
            _convert.reals(point, "plane"),
            _convert.reals(normal, "plane"),
        )
        return self._count(_native.use_brush, brush)

    def paste(self, path: Path, corner: Voxel) -> int:
        """Places a .vox, .schem, .schematic, .litematic or .mts file by its lowest corner."""
        return self._count(_native.paste, _convert.path(path), _convert.wholes(corner, "corner"))

    @contextmanager
    def stroke(self) -> Iterator[None]:
        """The edits within the block make one step to undo."""
        self._handle.call(_native.begin_stroke)
        try:
            yield
        finally:
            self._handle.call(_native.end_stroke)

    def undo(self) -> int:
        return self._count(_native.undo)

    def redo(self) -> int:
        return self._count(_native.redo)

    def tick(self, seconds: float) -> None:
        """Lets liquids flow."""
        self._handle.call(_native.tick, seconds)

    # Edits as bytes.

    def _bytes(self, function: Any) -> bytes:
        address, size = _structs.address(), ctypes.c_size_t()
        with self._handle.use() as world:
            function(world, address, size)
            return bytes((ctypes.c_char * size.value).from_address(address.value))

    def take_edits(self) -> list[bytes]:
        """With `record_edits`, what has changed since the last call, for a copy's `apply_edits`."""
        return list(iter(lambda: self._bytes(_native.take_edits), b""))

    def apply_edits(self, edits: bytes | list[bytes]) -> int:
        """One of `take_edits`' messages, or a list of them."""
        if isinstance(edits, list):
            return sum(map(self.apply_edits, edits))
        return self._count(_native.apply_edits, memoryview(edits), memoryview(edits).nbytes)

    def snapshot(self) -> bytes:
        """Every edit that the world has."""
        return self._bytes(_native.snapshot)

    def load_snapshot(self, snapshot: bytes) -> int:
        """Those take the place of all this copy's own edits."""
        return self._count(_native.load_snapshot, memoryview(snapshot), memoryview(snapshot).nbytes)

    # Questions for the recipe, which load no chunk and know nothing of edits.

    def _names(self, function: Any) -> list[str]:
        with self._handle.use() as world:
            return [
                name.decode() for name in takewhile(bool, (function(world, i) for i in count()))
            ]

    @property
    def biomes(self) -> list[str]:
        return self._names(_native.biome_name)

    @property
    def fields(self) -> list[str]:
        return self._names(_native.field_name)

    @staticmethod
    def _grid(first: Voxel, second: Voxel, step: int, dimensions: int) -> tuple[Any, Any, Any]:
        """The origin, steps and size of every `step`th voxel's centre."""
        low, sides = _convert.corners(first, second, dimensions)
        stride = _convert.whole(step, "step", 1)
        return (
            _convert.reals([start + 0.5 for start in low], "first", dimensions),
            _convert.reals([stride] * dimensions, "step", dimensions),
            _convert.wholes([(side - 1) // stride + 1 for side in sides], "size", dimensions),
        )

    def columns(self, first: Voxel, second: Voxel, step: int = 1) -> NDArray[np.void]:
        """The generated ground between two (x, z) corners, indexed [x, z].

        Its fields are `height` and `water` (NaN for none), `material`, and `biome` (-1 for none).
        """
        origin, steps, size = self._grid(first, second, step, 2)
        found = _convert.room_for(list(size), np.dtype(_structs.Column))
        return _convert.by_axes(self._ask(found, _native.column_grid, origin, steps, size), 2)

    def columns_at(self, points: ArrayLike) -> NDArray[np.void]:
        """The same at any places, in metres, whose last axis has x and z."""
        places = _places(points, 2)
        found = np.empty(places.shape[:-1], np.dtype(_structs.Column))
        self._handle.call(_native.columns, places, found.size, found)
        return found

    def heights(self, first: Voxel, second: Voxel, step: int = 1) -> NDArray[np.float64]:
        """Just the heights of `columns`."""
        return np.array(self.columns(first, second, step)["height"], np.float64)

    def field(self, name: str, first: Voxel, second: Voxel, step: int = 1) -> NDArray[np.float64]:
        """One of the recipe's fields over a box, indexed [x, y, z]."""
        origin, steps, size = self._grid(first, second, step, 3)
        values = _convert.room_for(list(size), np.float64)
        return _convert.by_axes(
            self._ask(values, _native.field_grid, _convert.text(name, "name"), origin, steps, size)
        )

    def field_at(self, name: str, points: ArrayLike) -> NDArray[np.float64]:
        """The same at any points, in metres, whose last axis has x, y and z."""
        places = _places(points, 3)
        values = np.empty(places.shape[:-1], np.float64)
        self._handle.call(
            _native.field_points, _convert.text(name, "name"), places, values.size, values
        )
        return values

    def sky(self, hour: float) -> Sky:
        sky = self._ask(_structs.Sky(), _native.sky_at, hour)
        return Sky._make(
            [
                *(plain(getattr(sky, name)) for name in Sky._fields[:-2]),
                sky.clouds,
                bool(sky.has_sky),
            ]
        )

    # Rays and bodies.

    def ray(self, origin: Point, direction: Point, reach: float = 1000) -> Hit | None:
        return _records.hit_of(
            self._ask(
                _structs.Hit(),
                _native.ray,
                _convert.reals(origin, "origin"),
                _convert.reals(direction, "direction"),
                reach,
            )
        )

    def sweep(self, centre: Point, size: Point, motion: Point) -> Hit | None:
        """The first solid that a box meets as it moves."""
        triples = (
            _convert.reals(centre, "centre"),
            _convert.reals(size, "size"),
            _convert.reals(motion, "motion"),
        )
        return _records.hit_of(self._ask(_structs.Hit(), _native.sweep, *triples))

    def spawn(self) -> Body:
        body = _structs.Body()
        self._handle.call(_native.spawn, body, None)
        return Body(
            plain(body.feet),
            flying=bool(body.flying),
            grounded=bool(body.grounded),
            swimming=bool(body.swimming),
        )

    def move(
        self,
        body: Body,
        along: Point,
        seconds: float,
        *,
        sprint: bool = False,
        jump: bool = False,
        descend: bool = False,
    ) -> None:
        """Runs the game's physics for up to 60 seconds. `along` is x and z."""
        if not isinstance(body, Body):
            raise TypeError(f"`body` must be a karst.Body, as from spawn(), and not {body!r}")
        state = _structs.Body(
            _convert.reals(body.feet, "feet"),
            body.rising,
            body._unspent,
            body.flying,
            0,
            0,
            body._wants_jump,
            body.width,
            body.height,
        )
        self._handle.call(
            _native.move_body,
            state,
            _convert.reals(along, "along", 2),
            bool(sprint) | 2 * bool(jump) | 4 * bool(descend),
            seconds,
        )
        body.feet, body.rising, body._unspent = plain(state.feet), state.rising, state.unspent
        body.grounded, body.swimming, body._wants_jump = (
            bool(state.grounded),
            bool(state.swimming),
            bool(state.wants_jump),
        )

    # Streaming.

    def add_viewer(
        self,
        eye: Point,
        *,
        meshes: float = 0,
        horizon: float = 0,
        colliders: float = 0,
        instances: float = 0,
    ) -> Viewer:
        """Each kind streams in within that many metres, up to 512. The horizon goes to 8192, and
        needs `meshes` of 64 or more."""
        number = self._ask(
            ctypes.c_uint32(),
            _native.add_view,
            _convert.reals(eye, "eye"),
            _structs.View(meshes, horizon, colliders, instances),
        )
        return Viewer(self._handle, number.value)

    def poll(self) -> Changes:
        """What has come, changed and gone since the last call. It never waits."""
        polled = _structs.Changes()
        with self._handle.use() as world:
            _native.poll_all(world, polled)
            return _records.changes_of(polled)

    def load(self) -> Iterator[Changes]:
        """Polls until the viewers have all there is."""
        yield self.poll()
        while not self._ask(ctypes.c_int32(), _native.wait, 0.02).value:
            yield self.poll()

    def is_ready(self, first: Voxel, second: Voxel, kind: str = "meshes") -> bool:
        """Whether polls have handed out all the meshes, colliders or instances of a box."""
        which = _convert.choice(kind, "kind", ("meshes", "colliders", "instances"))
        return bool(
            self._ask(ctypes.c_int32(), _native.is_ready, _convert.box(first, second), which).value
        )

    # Files and pictures.

    def export(
        self,
        path: Path,
        first: Voxel,
        second: Voxel,
        *,
        light: bool = False,
        local: bool = False,
        simplify: float = 0,
        tile: int = 0,
        triangles: int = 0,
        surface: bool = False,
        compress: bool = False,
        fit: float = 0,
        print: bool = False,
        cast: bool = False,
        liquids: bool = False,
        nozzle: float = 0,
    ) -> int:
        """Writes a box as .glb, .obj, .stl, .3mf, .vox or .schem, with the flags of `karst export`.

        Returns how many triangles it wrote, or for .vox how many voxels.
        """
        switches = (light, local, surface, compress, print, cast, liquids)
        options = _structs.ExportOptions(
            sum(bool(is_on) << bit for bit, is_on in enumerate(switches)),
            _convert.whole(tile, "tile"),
            simplify,
            _convert.whole(triangles, "triangles"),
            fit,
            nozzle,
        )
        return self._count(
            _native.export, _convert.path(path), _convert.box(first, second), options
        )

    def _picture(
        self, function: Any, first: Voxel, second: Voxel, number: int
    ) -> NDArray[np.uint8]:
        image = _structs.Image()
        with self._handle.use() as world:
            function(world, _convert.box(first, second), number, image)
            return _convert.array_at(image.pixels, np.uint8, (image.height, image.width, 4))

    def map(self, first: Voxel, second: Voxel, scale: int = 1) -> NDArray[np.uint8]:
        """A box from above with north up, as rows of sRGB and alpha, at `scale` metres a pixel."""
        return self._picture(_native.map, first, second, scale)

    def slice(self, first: Voxel, second: Voxel, axis: str = "z") -> NDArray[np.uint8]:
        """A picture of a cut through the middle of a box, across "x", "y" or "z"."""
        return self._picture(
            _native.slice, first, second, _convert.choice(axis, "axis", ("x", "y", "z"))
        )
