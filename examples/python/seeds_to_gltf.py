"""Exports the land round the spawn of each of several seeds: seeds_to_gltf.py COUNT"""

import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np

import karst


def export(seed: int) -> int:
    with karst.World("overworld", seed, threads=1) as world:
        spawn = np.floor(world.spawn().feet).astype(int)
        reach = np.array([48, 32, 48])
        return world.export(
            f"seed_{seed}.glb", spawn - reach, spawn + reach, light=True, local=True
        )


# Karst releases the GIL, so threads use every core.
with ThreadPoolExecutor() as pool:
    for seed, triangles in enumerate(pool.map(export, range(int(sys.argv[1])))):
        print(f"seed_{seed}.glb has {triangles} triangles")
