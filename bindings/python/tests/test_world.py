import pickle
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import karst

SLOPE = """
[materials.rock]
shape = "smooth"
[materials.brick]
[fields]
ground = "x / 4 + z / 8"
[terrain]
density = "ground - y"
material = "rock"
"""


@pytest.fixture
def flat():
    with karst.World("flat") as world:
        yield world


def test_voxels_are_indexed_by_x_y_and_z_and_outlive_the_world(flat):
    assert flat.run("set 2 1 3 brick") == {"changed": 1}
    voxels = flat.read((4, 2, 6), (0, -1, 0))
    light = flat.light((0, -1, 0), (4, 2, 6))
    names = flat.materials
    flat.close()
    assert voxels.shape == (5, 4, 7)
    assert np.argwhere(voxels == names.index("brick")).tolist() == [[2, 2, 3]]
    assert np.array_equal(light[..., 3] == 0, voxels != 0)
    with pytest.raises(karst.Error, match="closed"):
        flat.undo()


def test_what_is_written_is_read(flat):
    voxels = np.random.default_rng(1).integers(0, 4, (9, 40, 5))
    assert flat.write((-3, 5, 30), voxels) == np.count_nonzero(voxels)
    np.testing.assert_array_equal(flat.read((-3, 5, 30), (5, 44, 34)), voxels)
    with pytest.raises(ValueError, match="65536"):
        flat.write((0, 0, 0), [[[65536]]])
    with karst.World.from_text(SLOPE) as world:
        depths = 4.2 - np.linalg.norm(np.moveaxis(np.indices((13, 15, 17)), 0, -1) - 6, axis=-1)
        world.write((0, 50, 0), "rock", depths)
        assert world.ray((6.5, 70, 6.5), (0, -1, 0)).distance == pytest.approx(9.3, abs=0.02)
        np.testing.assert_allclose(
            world.densities((0, 50, 0), (12, 64, 16)), depths.clip(-1.98, 1.98), atol=0.01
        )


def test_the_recipe_answers_with_no_chunks():
    with karst.World.from_text(SLOPE) as world:
        x, z = np.indices((6, 3)) * 2 + 0.5
        np.testing.assert_allclose(world.heights((0, 0), (10, 5), step=2), x / 4 + z / 8)
        np.testing.assert_allclose(
            world.field("ground", (0, 0, 0), (10, 0, 5), 2)[:, 0], x / 4 + z / 8
        )
        assert world.columns_at([[8, 16]])["height"] == pytest.approx([4])
        assert world.columns_at((8, 16))["material"] == world.material("rock")
        assert (world.fields, world.biomes) == (["ground"], [])


def test_brushes_bodies_and_copies(flat):
    with karst.World("flat", record_edits=True) as world:
        with world.stroke():
            assert world.brush("add", (5.5, 1.5, 0.5), 1.5, "brick", boxy=True) == 27
            world.brush("stain", (5, 1, 0), 9, color=(1, 2, 3))
        assert world.stains((5, 1, 0), (5, 1, 0)).ravel().tolist() == [1, 2, 3, 255]
        for edits in world.take_edits():
            flat.apply_edits(edits)
        body = karst.Body((0, 0, 0.5), width=2)
        flat.move(body, (1, 0), 2)
        assert (body.feet[0], body.grounded) == (pytest.approx(3), True)
        assert flat.sweep((0, 1, 0), (1, 1, 1), (9, 0, 0)).distance == pytest.approx(3.5)
        world.undo()
        flat.load_snapshot(world.snapshot())
        assert flat.ray((0, 1, 0), (1, 0, 0), 20) is None


def test_streaming():
    with karst.World("overworld", seed=7) as world:
        eye = world.spawn().feet
        viewer = world.add_viewer(eye, meshes=64, horizon=300, colliders=16, instances=96)
        polls = list(world.load())
        meshes, nodes, colliders, plantings = (
            [one for poll in polls for one in poll[kind]] for kind in range(4)
        )
        assert world.is_ready(np.floor(eye).astype(int), np.floor(eye).astype(int), "colliders")
        mesh = next(mesh for mesh in meshes if "solid" in mesh.parts)
        assert world.describe(mesh.vertices["material"][mesh.parts["solid"][0, 0]]).part == "solid"
        assert all(
            node.vertices["position"].max(initial=0) <= 32.01 * 2**node.level for node in nodes
        )
        assert {node.level for node in nodes} >= {1, 2}
        assert all(len(one.materials) == len(one.faces) > 0 for one in colliders)
        assert all(one.scatter for planting in plantings for one in planting.instances)
        assert plantings
        viewer.remove()
        assert {mesh.kind for mesh in world.poll().meshes} == {"went"}
        assert world.sky(12).towards_sun[1] > 0.5


def test_light_models_and_prints(tmp_path):
    with karst.World("hills") as world:
        box = (0, -20, 0), (39, 90, 39)
        assert world.export(tmp_path / "a.glb", *box, triangles=500, compress=True) == 500
        assert b"EXT_meshopt_compression" in (tmp_path / "a.glb").read_bytes()
        world.export(tmp_path / "a.stl", *box, print=True, fit=70, nozzle=0.2)
        with pytest.raises(karst.Error, match="only for a print"):
            world.export(tmp_path / "b.stl", *box, liquids=True)
    facets = np.fromfile(tmp_path / "a.stl", [("points", "<f4", 12), ("spare", "<u2")], offset=84)
    assert facets["points"][:, 3:].max() == pytest.approx(70)


def test_files(flat, tmp_path):
    flat.fill((0, 0, 0), (3, 1, 2), "brick")
    assert flat.export(tmp_path / "é.vox", (0, 0, 0), (9, 9, 9)) == 24
    assert "24 voxels" in karst.import_file(tmp_path / "é.vox", tmp_path / "a.karst")[0]
    with karst.World(tmp_path / "a.karst") as world:
        world.fill((0, 9, 0), (0, 9, 0), "brick")
    with karst.World(tmp_path / "a.karst", read_only=True) as world:
        assert world.run("count 0 0 0 9 9 9")["brick"] == 25
        with pytest.raises(karst.Error, match="without read_only"):
            world.undo()
    assert flat.map((0, -9, 0), (15, 9, 7)).shape == (8, 16, 4)
    assert flat.slice((0, -9, 0), (15, 9, 7), "x").shape == (19, 8, 4)
    assert flat.texture("brick", size=4).shape == (4, 4, 4)
    with karst.World.from_text("extends = 'b.toml'", files={"b.toml": SLOPE.encode()}) as world:
        assert world.fields == ["ground"]


def test_a_world_that_is_dropped_is_saved(tmp_path):
    karst.World.create(tmp_path / "w.karst", "flat").run("set 0 5 0 brick")
    assert karst.World(tmp_path / "w.karst").run("get 0 5 0")["material"] == "brick"


def test_failures_carry_a_cause_and_a_remedy(flat):
    with pytest.raises(karst.Error) as failure:
        karst.World.from_text("[terrain]\ndensity = '1 +'")
    assert failure.value.cause.startswith("<recipe>:2: ")
    assert pickle.loads(pickle.dumps(failure.value)).remedy == failure.value.remedy != ""
    with pytest.warns(karst.WorldWarning, match="nothing uses") as caught:
        karst.World.from_text("extends = 'flat'\n[fields]\nidle = 1")
    assert caught[0].filename == __file__
    for call, kind, words in [
        (lambda: karst.World("hils"), karst.Error, 'write "hills"'),
        (lambda: flat.read((0, 0, 0), (2**32, 0, 0)), ValueError, "`second`"),
        (lambda: flat.read((0, 0, 0), (0.5, 0, 0)), TypeError, "whole number"),
        (lambda: flat.read((0, 0, 0), (9999, 9999, 9999)), ValueError, "2\\^30"),
        (lambda: flat.run("get 0 0 0\0junk"), ValueError, "zero byte"),
        (lambda: flat.run(7), TypeError, "must be text"),
        (lambda: flat.map((0, 0, 0), (1, 1, 1), 2**70), ValueError, "out of range"),
        (lambda: flat.apply_edits(12345), TypeError, "bytes-like"),
        (lambda: flat.brush("add", (0, 0, 0), 3), ValueError, "needs a material"),
        (lambda: flat.move((0, 0, 0), (1, 0), 1), TypeError, "karst.Body"),
        (lambda: setattr(flat, "progress", 3), TypeError, "a function"),
        (lambda: flat.add_viewer((0, 0, 0), horizon=999), ValueError, "horizon needs"),
        (lambda: karst.marching_cubes(np.ones((2, 2, 2)), None), TypeError, "`level`"),
        (lambda: karst.marching_cubes(np.ones((1, 2, 2))), ValueError, "array's shape"),
        (lambda: flat.apply_edits([b"junk"]), karst.Error, "not edits"),
        (lambda: flat.apply_edits(b"junk"), karst.Error, "not edits"),
        (lambda: pickle.dumps(flat), TypeError, "snapshot"),
    ]:
        with pytest.raises(kind, match=words):
            call()


def test_ctrl_c_stops_an_export_while_other_threads_run(tmp_path):
    # A shell starts its background jobs with the signal ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    started = threading.Event()
    # This thread can only run if the export has let go of the GIL.
    presser = threading.Thread(target=lambda: started.wait() and signal.raise_signal(signal.SIGINT))
    presser.start()
    with karst.World("overworld") as world:
        world.progress = lambda task, done: started.set()
        with pytest.raises(KeyboardInterrupt):
            world.export(tmp_path / "a.glb", (0, -64, 0), (9000, 200, 9000))
        presser.join()
        assert list(tmp_path.iterdir()) == []
        assert world.run("get 0 900 0")["material"] == "air"


def test_a_world_is_safe_from_threads_its_own_progress_and_forks(flat):
    with ThreadPoolExecutor(4) as pool:
        assert sum(pool.map(lambda x: flat.fill((x, 0, 0), (x, 9, 9), "brick"), range(40))) == 4000
    flat.progress = lambda task, done: flat.close()
    with pytest.raises(karst.Error, match="in the middle of a call"):
        flat.fill((0, 20, 0), (9, 29, 9), "brick")
    flat.progress = None
    assert flat.run("count 0 20 0 9 29 9") == {"air": 1000}
    flat._handle._process += 1
    with pytest.raises(karst.Error, match="fork"):
        flat.undo()
    flat._handle._process -= 1
