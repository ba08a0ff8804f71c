"""Between Python's values and the C API's. ctypes would wrap a number that does not fit, and C
would cut text at a zero, so each is checked here."""

import ctypes
import operator
import os
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from ._errors import InputError

Path: TypeAlias = str | os.PathLike[str]
Point: TypeAlias = Sequence[float] | NDArray[Any]
Voxel: TypeAlias = Sequence[int] | NDArray[np.integer[Any]]
Progress: TypeAlias = Callable[[str, float], object]

MAX_SAMPLES = 2**30


def whole(value: Any, name: str, low: int = -(2**31), high: int = 2**31 - 1) -> int:
    try:
        number = operator.index(value)
    except TypeError:
        raise TypeError(f"`{name}` must be a whole number, and not {value!r}") from None
    if not low <= number <= high:
        raise InputError(f"`{name}` is {number}", f"give one from {low} to {high}")
    return number


def seed_of(value: int) -> int:
    return ctypes.c_int64(whole(value, "seed", -(2**63), 2**64 - 1)).value


def choice(word: str, name: str, words: Sequence[str]) -> int:
    if word not in words:
        raise InputError(f"unknown {name} {word!r}", f"use one of: {', '.join(words)}")
    return words.index(word)


def text(value: str | bytes, name: str) -> bytes:
    if not isinstance(value, str | bytes):
        raise TypeError(f"`{name}` must be text, and not {type(value).__name__}")
    encoded = value.encode() if isinstance(value, str) else value
    if b"\0" in encoded:
        raise InputError(f"`{name}` has a zero byte in it", "take that out")
    return encoded


def path(value: Path, name: str = "path") -> bytes:
    return text(os.fsencode(value), name)


def numbers(values: ArrayLike, name: str, dimensions: int | None = None) -> NDArray[Any]:
    """An array of real numbers, which is not copied if it is one already."""
    if np.ma.is_masked(values):  # type: ignore[no-untyped-call, unused-ignore]
        raise InputError(f"`{name}` has masked values", "give them one with .filled(value)")
    array = np.asarray(values)
    if array.dtype.kind not in "biuf":
        raise TypeError(f"`{name}` must hold real numbers, and not {array.dtype}")
    if dimensions is not None and array.ndim != dimensions:
        raise InputError(f"`{name}` has the shape {array.shape}", f"give {dimensions} dimensions")
    return array


def _several(values: Any, name: str, count: int) -> NDArray[Any]:
    array = numbers(values, name)
    if array.shape != (count,):
        raise InputError(f"`{name}` has the shape {array.shape}", f"give {count} numbers")
    return array


def reals(values: Point, name: str, count: int = 3) -> Any:
    return (ctypes.c_double * count)(*_several(values, name, count).astype(float))


def wholes(values: Voxel, name: str, count: int = 3) -> Any:
    return (ctypes.c_int32 * count)(
        *(whole(one, name) for one in _several(values, name, count).tolist())
    )


def corners(first: Voxel, second: Voxel, count: int = 3) -> tuple[list[int], list[int]]:
    """The lowest corner and the sides of a box that includes both of these."""
    pairs = list(zip(wholes(first, "first", count), wholes(second, "second", count), strict=True))
    return [min(pair) for pair in pairs], [abs(a - b) + 1 for a, b in pairs]


def box(first: Voxel, second: Voxel) -> Any:
    return (ctypes.c_int32 * 6)(*wholes(first, "first"), *wholes(second, "second"))


def room_for(sides: Sequence[int], dtype: DTypeLike, *channels: int) -> NDArray[Any]:
    """An array for Karst to fill, with x fastest, then z, then y. `by_axes` turns it round."""
    if np.prod(sides, dtype=float) > MAX_SAMPLES:
        raise InputError(
            f"{' x '.join(map(str, sides))} is more than the limit of 2^30 samples",
            "ask for it in parts",
        )
    return np.empty((*sides[1:], sides[0], *channels), dtype)


def by_axes(array: NDArray[Any], dimensions: int = 3) -> NDArray[Any]:
    """A view that is indexed [x, y, z], or [x, z]."""
    return np.moveaxis(array, dimensions - 1, 0)


class _Memory:
    """Karst's memory as NumPy's base object, which keeps its owner alive."""

    def __init__(self, address: int, size: int, owner: object) -> None:
        self.owner = owner
        self.__array_interface__ = {
            "version": 3,
            "data": (address, False),
            "shape": (size,),
            "typestr": "|u1",
        }


def array_at(
    address: int, dtype: DTypeLike, shape: tuple[int, ...], owner: object = None
) -> NDArray[Any]:
    """Karst's memory as an array. With no owner to keep it valid, it is a copy."""
    size = int(np.prod(shape, dtype=np.int64)) * np.dtype(dtype).itemsize
    if size == 0:
        return np.empty(shape, dtype)
    memory = np.asarray(_Memory(address, size, owner))
    return (memory.copy() if owner is None else memory).view(dtype).reshape(shape)
