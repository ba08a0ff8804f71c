"""Plots 8 km of the overworld: its heights, and its biomes."""

import matplotlib.pyplot as plt
import numpy as np

import karst

with karst.World("overworld", seed=7) as world:
    ground = world.columns((-4096, -4096), (4095, 4095), step=16).T
    biomes = world.biomes

height = ground["height"]
slope_z, slope_x = np.gradient(height, 16)
metres = (-4096, 4096, 4096, -4096)
figure, (left, right) = plt.subplots(1, 2, figsize=(12, 4.8), layout="constrained")
picture = left.imshow(height, extent=metres, cmap="terrain", vmin=-np.nanmax(height) / 3.5)
left.imshow(slope_x + slope_z, extent=metres, cmap="gray", alpha=0.3, vmin=-1.5, vmax=1.5)
figure.colorbar(picture, label="Height (m)")
colors = plt.get_cmap("tab10", len(biomes))
picture = right.imshow(
    ground["biome"],
    extent=metres,
    cmap=colors,
    vmin=-0.5,
    vmax=len(biomes) - 0.5,
    interpolation="nearest",
)
figure.colorbar(picture).set_ticks(range(len(biomes)), labels=biomes)
figure.savefig("terrain.png")
