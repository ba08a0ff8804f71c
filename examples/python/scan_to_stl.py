"""Turns a scanned volume into a closed STL: scan_to_stl.py SCAN.npy LEVEL MILLIMETRES_A_VOXEL"""

import sys
from pathlib import Path

import numpy as np

import karst

path, level, size = Path(sys.argv[1]), float(sys.argv[2]), float(sys.argv[3])
scan = np.load(path)
# A border of the emptiest value closes what the scan cuts off.
vertices, faces, _ = karst.marching_cubes(
    np.pad(scan, 1, constant_values=scan.min()), level, (size,) * 3
)

facets = np.zeros(len(faces), [("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")])
corners = facets["corners"] = vertices[faces]
normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
facets["normal"] = normals / np.linalg.norm(normals, axis=1, keepdims=True)
path.with_suffix(".stl").write_bytes(
    bytes(80) + len(facets).to_bytes(4, "little") + facets.tobytes()
)
