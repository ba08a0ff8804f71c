"""Times karst.marching_cubes beside scikit-image and VTK: marching_cubes.py [VOLUMES.i8.gz SIDE]

Each turns a float32 array into vertices, faces and normals as NumPy arrays, on one thread.
It needs the wheel, python3-skimage and python3-vtk9.
"""

import gzip
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from skimage import measure
from vtkmodules.util import numpy_support
from vtkmodules.vtkCommonCore import vtkSMPTools
from vtkmodules.vtkCommonDataModel import vtkImageData
from vtkmodules.vtkFiltersCore import vtkFlyingEdges3D

import karst

Volume: TypeAlias = NDArray[np.float32]
ROUNDS = 9


def with_karst(volume: Volume) -> int:
    return len(karst.marching_cubes(volume, 0).faces)


def with_scikit_image(volume: Volume) -> int:
    return len(measure.marching_cubes(volume, 0)[1])


def with_vtk(volume: Volume) -> int:
    image = vtkImageData()
    image.SetDimensions(*reversed(volume.shape))
    image.GetPointData().SetScalars(numpy_support.numpy_to_vtk(volume.reshape(-1)))
    edges = vtkFlyingEdges3D()
    edges.SetInputData(image)
    edges.SetValue(0, 0)
    edges.ComputeNormalsOn()
    edges.ComputeScalarsOff()
    edges.ComputeGradientsOff()
    edges.Update()
    corners = numpy_support.vtk_to_numpy(edges.GetOutput().GetPolys().GetConnectivityArray())
    return len(corners) // 3


def seconds_of(mesh: Callable[[Volume], int], volumes: Volume) -> float:
    start = time.perf_counter()
    for volume in volumes:
        mesh(volume)
    return time.perf_counter() - start


def compare(name: str, volumes: Volume) -> None:
    for peer, target in ((with_scikit_image, 10), (with_vtk, 3)):
        times = [
            (seconds_of(with_karst, volumes), seconds_of(peer, volumes)) for _ in range(ROUNDS)
        ]
        ratio = statistics.median(theirs / ours for ours, theirs in times)
        ours, theirs = np.median(times, axis=0) * 1000
        print(
            f"{name}, {peer.__name__}: {ratio:.1f} times as fast (target {target}); "
            f"{ours:.1f} against {theirs:.1f} ms; "
            f"{sum(map(with_karst, volumes))} against {sum(map(peer, volumes))} triangles"
        )


vtkSMPTools.Initialize(1)
if len(sys.argv) > 1:
    side = int(sys.argv[2])
    samples = np.frombuffer(gzip.decompress(Path(sys.argv[1]).read_bytes()), np.int8)
    compare(Path(sys.argv[1]).name, samples.astype(np.float32).reshape(-1, side, side, side))
else:
    caves = karst.noise("simplex", (256, 256, 256), scale=40, octaves=2)
    compare("caves", np.ascontiguousarray(caves[None]))
    x, y, z = np.ogrid[-128:128, -128:128, -128:128]
    compare("sphere", (100.3 - np.sqrt(x * x + y * y + z * z)).astype(np.float32)[None])
