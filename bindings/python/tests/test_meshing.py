import gc

import numpy as np
import pytest

import karst


def ball(shape=(30, 34, 38), radius=11.0):
    offsets = np.indices(shape) - (np.array(shape) / 2 - 0.3)[:, None, None, None]
    return radius - np.sqrt((offsets**2).sum(0))


def enclosed(vertices, faces):
    a, b, c = vertices[faces].astype(float).transpose(1, 0, 2)
    return np.einsum("ij,ij", a, np.cross(b, c)) / 6


def in_order(points):
    return points[np.lexsort(np.round(points, 2).T)]


LAYOUTS = {
    "c": np.ascontiguousarray,
    "fortran": np.asfortranarray,
    "turned": lambda a: np.ascontiguousarray(a.transpose(1, 0, 2)).transpose(1, 0, 2),
    "reversed": lambda a: np.ascontiguousarray(a[::-1, :, ::-1])[::-1, :, ::-1],
    "strided": lambda a: np.repeat(a, 3, axis=2)[:, :, ::3],
    "swapped": lambda a: a.astype(a.dtype.newbyteorder()),
    "unaligned": lambda a: np.frombuffer(b"\0" + a.tobytes(), a.dtype, offset=1).reshape(a.shape),
}


def test_a_ball_has_its_place_volume_and_normals():
    spacing = np.array([1, 2, 0.5])
    vertices, faces, normals = karst.marching_cubes(ball(), 1.0, spacing)
    out = vertices / spacing - (np.array([30, 34, 38]) / 2 - 0.3)
    assert np.linalg.norm(out, axis=1) == pytest.approx(10, abs=0.02)
    assert enclosed(vertices, faces) == pytest.approx(4 / 3 * np.pi * 1000, rel=0.01)
    assert len(faces) == 2 * len(vertices) - 4
    gradient = out / spacing
    assert (
        np.einsum("ij,ij->i", normals, gradient) / np.linalg.norm(gradient, axis=1)
    ).min() > 0.999
    assert (vertices.dtype, faces.dtype, normals.dtype) == (np.float32, np.int32, np.float32)


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(
    "dtype", ["u1", "i1", "u2", "i2", "u4", "i4", "u8", "i8", "f2", "f4", "f8", "g"]
)
def test_any_type_and_layout_gives_the_same_meshes(dtype, layout):
    volume = np.clip(np.round(ball() * 8) + 50, 0, 100)
    stored = LAYOUTS[layout](volume.astype(dtype))
    wanted, found = karst.marching_cubes(volume, 50.5), karst.marching_cubes(stored, 50.5)
    np.testing.assert_allclose(in_order(found.vertices), in_order(wanted.vertices), atol=1e-4)
    assert enclosed(*found[:2]) == pytest.approx(enclosed(*wanted[:2]), rel=1e-3)
    blocks = karst.mesh_blocks(stored)
    assert enclosed(blocks.vertices, blocks.faces) == pytest.approx(np.count_nonzero(volume))


def test_the_inside_of_a_distance_field_is_below():
    above, below = karst.marching_cubes(ball()), karst.marching_cubes(-ball(), inside="below")
    for one, other in zip(above, below, strict=True):
        np.testing.assert_array_equal(one, other)


def test_masks_lists_and_empty_volumes():
    assert enclosed(*karst.marching_cubes(ball() > 0, 0.5)[:2]) == pytest.approx(5575, rel=0.02)
    assert len(karst.marching_cubes([[[1, -1], [-1, -1]], [[-1, -1], [-1, -1]]]).faces) == 1
    assert karst.marching_cubes(np.broadcast_to(1.0, (9, 9, 9))).faces.shape == (0, 3)
    assert karst.mesh_blocks(np.zeros((3, 3, 3), int)).materials.shape == (0,)


def test_blocks_keep_their_labels_and_merge():
    labels = np.zeros((5, 6, 70), np.int64)
    labels[1:3, 2:5, 3:9] = -7
    labels[4, 5, 69] = 2**40
    mesh = karst.mesh_blocks(labels)
    assert sorted(mesh.materials) == [-7] * 12 + [2**40] * 12
    assert mesh.vertices[mesh.faces[mesh.materials == -7]].min((0, 1)).tolist() == [1, 2, 3]
    assert mesh.vertices.max(0).tolist() == [5, 6, 70]


@pytest.mark.parametrize("side", [20, 110])
def test_results_outlive_later_calls_and_each_other(side):
    volume = karst.noise("perlin", (side,) * 3, 6)
    normals = karst.marching_cubes(volume).normals
    assert normals.flags.writeable
    before = normals.copy()
    gc.collect()
    karst.marching_cubes(-volume)
    np.testing.assert_array_equal(normals, before)


@pytest.mark.parametrize(
    ("call", "kind", "words"),
    [
        (lambda: karst.marching_cubes(np.zeros((4, 4))), ValueError, "3 dimensions"),
        (lambda: karst.marching_cubes(np.zeros((4, 1, 4))), ValueError, "not from 2"),
        (lambda: karst.marching_cubes(np.full((2, 2, 2), np.nan)), ValueError, "not finite"),
        (lambda: karst.marching_cubes(np.full((2, 2, 2), 1e300)), ValueError, "past 3e38"),
        (lambda: karst.marching_cubes(np.zeros((2, 2, 2), complex)), TypeError, "real numbers"),
        (lambda: karst.marching_cubes(np.ma.masked_all((2, 2, 2))), ValueError, "masked"),
        (lambda: karst.marching_cubes(ball(), np.nan), ValueError, "`level`"),
        (lambda: karst.marching_cubes(ball(), "1"), TypeError, "`level` must be a number"),
        (lambda: karst.marching_cubes(ball(), spacing=(0, 0, 0)), ValueError, "above 0"),
        (lambda: karst.marching_cubes(ball(), spacing=(1, 1)), ValueError, "3 numbers"),
        (lambda: karst.marching_cubes(np.broadcast_to(0.0, (2000,) * 3)), ValueError, "2\\^30"),
        (lambda: karst.mesh_blocks(ball()), ValueError, "whole number"),
    ],
)
def test_bad_arguments_are_named(call, kind, words):
    with pytest.raises(kind, match=words):
        call()
