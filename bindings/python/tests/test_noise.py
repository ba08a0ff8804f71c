import numpy as np
import pytest

import karst


@pytest.mark.parametrize("kind", ["perlin", "simplex", "cellular"])
@pytest.mark.parametrize("shape", [(45, 7), (5, 33, 9)])
def test_a_grid_is_its_points_and_a_recipes_formula(kind, shape):
    origin = (-20, 3, 1000)[: len(shape)]
    grid = karst.noise(kind, shape, 8, 7, origin=origin, octaves=2)
    points = np.moveaxis(np.indices(shape), 0, -1) + origin + 0.5
    np.testing.assert_array_equal(grid, karst.noise_at(kind, points, 8, 7, octaves=2))
    axes = "x / 8, y / 8, z / 8" if len(shape) == 3 else "x / 8, z / 8"
    recipe = f"""fields.n = '{kind}({axes}, octaves = 2)'
        materials.a = {{}}
        terrain = {{density = 'n', material = 'a'}}"""
    with karst.World.from_text(recipe, 7) as world:
        np.testing.assert_array_equal(
            grid,
            world.field_at("n", points if len(shape) == 3 else np.insert(points, 1, 0, axis=-1)),
        )


@pytest.mark.parametrize("shape", [(2100, 2100), (300, 60, 300), (2100, 2, 2100)])
def test_a_large_grid_has_no_seams(shape):
    corner = tuple(side - 2 for side in shape)
    part = karst.noise("perlin", (2,) * len(shape), origin=corner)
    np.testing.assert_array_equal(
        karst.noise("perlin", shape)[tuple(slice(start, None) for start in corner)], part
    )


@pytest.mark.parametrize(
    ("arguments", "kind", "words"),
    [
        ({"kind": "value"}, ValueError, "perlin, simplex, cellular"),
        ({"shape": (9,)}, ValueError, "two or three"),
        ({"shape": (9, -1)}, ValueError, "`shape`"),
        ({"shape": (9, 2.5)}, TypeError, "whole number"),
        ({"shape": (10**5, 10**5)}, ValueError, "2\\^30"),
        ({"scale": 0}, ValueError, "`scale`"),
        ({"seed": 2**64}, ValueError, "`seed`"),
        ({"origin": (0, np.inf)}, ValueError, "inf"),
    ],
)
def test_bad_arguments_are_named(arguments, kind, words):
    with pytest.raises(kind, match=words):
        karst.noise(**{"kind": "perlin", "shape": (4, 4), **arguments})
