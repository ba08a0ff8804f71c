#!/usr/bin/env python3
"""Karst through ctypes: draws a world's heights as text, builds in it, and meshes some noise.

KARST_LIBRARY names libkarst.so if the system does not know where it is.
"""

import ctypes as c
import os
import sys

karst = c.CDLL(os.environ.get("KARST_LIBRARY", "libkarst.so.0"))
Point, Cell = c.c_double * 3, c.c_int32 * 3


class Hit(c.Structure):
    _fields_ = [("normal", Point), ("distance", c.c_double), ("voxel", Cell), ("material", c.c_uint32)]


class Noise(c.Structure):
    _fields_ = [("seed", c.c_int64), ("kind", c.c_int32), ("dimensions", c.c_int32), ("octaves", c.c_int32),
                ("ridged", c.c_int32), ("lacunarity", c.c_double), ("gain", c.c_double)]


class Surface(c.Structure):
    _fields_ = [("positions", c.POINTER(c.c_float)), ("normals", c.POINTER(c.c_float)),
                ("indices", c.POINTER(c.c_uint32)), ("vertex_count", c.c_size_t), ("index_count", c.c_size_t)]


def call(name, *arguments):
    """Calls karst_NAME with all but its last argument, which takes any error."""
    error = c.create_string_buffer(1024)
    if status := getattr(karst, "karst_" + name)(*arguments, error):
        print(error.value.decode(errors="replace"), file=sys.stderr)
        sys.exit(status)


def draw_heights(world):
    hit = Hit()
    rows = []
    for z in range(-64, 64, 8):
        rows.append([])
        for x in range(-64, 64, 2):
            call("ray", world, Point(x, 1000, z), Point(0, -1, 0), c.c_double(2000), c.byref(hit))
            rows[-1].append(hit.voxel[1] + 1)
    low, high = min(map(min, rows)), max(map(max, rows))
    for row in rows:
        print("".join(" .:-=+*#%@"[9 * (y - low) // max(high - low, 1)] for y in row))
    print(f"the ground runs from {low} to {high} m")


def run(world, line):
    answer = c.c_char_p()
    call("command", world, line.encode(), c.byref(answer))
    print(line, "->", answer.value.decode())


def mesh_noise():
    size = Cell(32, 32, 32)
    values = (c.c_float * 32**3)()
    noise = Noise(seed=7, dimensions=3, octaves=1)
    call("noise_grid", c.byref(noise), Point(0.05, 0.05, 0.05), Point(0.1, 0.1, 0.1), size, values)
    mesher, surface = c.c_void_p(), Surface()
    call("create_mesher", c.byref(mesher))
    call("mesh_smooth", mesher, values, size, 0, c.byref(surface))
    print(f"the noise has a surface of {surface.index_count // 3} triangles")
    karst.karst_destroy_mesher(mesher)


def main():
    world = c.c_void_p()
    call("open", os.fsencode(sys.argv[1] if len(sys.argv) > 1 else "hills"), None, c.byref(world))
    draw_heights(world)
    run(world, "fill 0 -40 0 3 -37 3 air")
    run(world, "count 0 -40 0 3 -37 3")
    call("close", world)
    mesh_noise()


if __name__ == "__main__":
    main()
