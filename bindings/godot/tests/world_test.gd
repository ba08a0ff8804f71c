extends "case.gd"

const FROM := Vector3i(0, 0, 0)
const TO := Vector3i(2, 1, 3)


func open(source: String, world_seed := 0, save_file := "") -> KarstWorld:
	var world := KarstWorld.new()
	check(world.open(source, world_seed, save_file), "%s opens" % source)
	return world


func test_a_seed_gives_the_voxels_of_the_program() -> void:
	var answer := open("overworld", 7).run("hash 0 -20 0 40 40 40")
	equal(answer, JSON.parse_string(OS.get_environment("KARST_HASH")))
	check(answer != open("overworld", 8).run("hash 0 -20 0 40 40 40"), "the seed matters")


func test_what_is_written_is_read_and_undone() -> void:
	var world := open("flat")
	var materials := world.read_materials(TO, FROM)
	equal(materials.count(KarstWorld.AIR), 24)
	materials.fill(KarstWorld.KEEP)
	materials[1 + 3 * 2 + 12] = world.find_material("brick")
	world.begin_stroke()
	equal(world.write(FROM, TO, materials), 1)
	equal(world.fill(Vector3i(5, 0, 0), Vector3i(6, 1, 1), "thatch"), 8)
	world.end_stroke()
	equal(world.get_voxel(Vector3i(1, 1, 2)), "brick")
	equal(world.undo(), 9)
	equal(world.get_voxel(Vector3i(1, 1, 2)), "air")
	equal(world.redo(), 9)


func test_brushes_light_and_stains() -> void:
	var world := open("overworld")
	var centre := Vector3(0.5, -300.5, 0.5)
	var voxel := Vector3i(centre.floor())
	world.fill_sphere(centre, 9.0, "stone")
	check(world.use_brush(KarstWorld.Tool.BLOCKS, centre, 2.4, {"material": "air", "boxy": true}) == 125, "a cube of five")
	world.set_voxel(voxel + 2 * Vector3i.DOWN, "torch")
	var emit: Vector3i = world.describe_material("torch")["emit"]
	equal(world.get_light(voxel + 2 * Vector3i.DOWN), Vector4i(emit.x, emit.y, emit.z, 0))
	world.use_brush(KarstWorld.Tool.STAIN, centre, 4.0, {"color": Color8(255, 128, 0)})
	equal(world.read_stains(voxel + 3 * Vector3i.UP, voxel + 3 * Vector3i.UP), PackedByteArray([255, 128, 0, 255]))


func test_points_start_at_the_origin() -> void:
	var world := open("flat")
	world.origin = Vector3i(1000000, 10, 0)
	near(world.get_height(0.0, 0.0), -10.0, 1e-3)
	var hit := world.raycast(Vector3(0.01, 0, 0.5), Vector3.DOWN)
	equal([hit["voxel"], hit["position"], hit["normal"]], [Vector3i(1000000, -1, 0), Vector3(0.01, -10, 0.5), Vector3.UP])
	equal(world.raycast(Vector3.ZERO, Vector3.UP), {})
	near(world.sweep(Vector3.ZERO, Vector3.ONE, Vector3(0, -20, 0))["distance"], 9.5, 0.01)
	var body := {"feet": Vector3.ZERO}
	world.move_body(body, Vector2.ZERO, 0, 3.0)
	check(body["grounded"] and is_equal_approx(body["feet"][1], -10.0), "the body lands")


func test_columns_and_fields_agree_with_the_console() -> void:
	var world := open("overworld")
	var grid := world.get_column_grid(Vector2(100, 200), Vector2(10, 20), Vector2i(3, 2))
	var heights: PackedFloat32Array = grid["heights"]
	near(heights[5], world.get_height(120, 220), 1e-4)
	near(world.get_height(120.5, 220.5), world.run("surface 120 220")["height"], 0.6)
	var field := world.get_field_names()[0]
	var values := world.get_field_grid(field, Vector3(1, 2, 3), Vector3(50, 1, 1), Vector3i(2, 1, 1))
	equal(world.get_field(field, [Vector3(51, 2, 3)])[0], values[1])
	check(not world.get_biome_names().is_empty(), "it has biomes")


func test_copies_stay_alike_by_bytes() -> void:
	var first := open("hills")
	var second := open("hills")
	var late := open("hills")
	check(first.fill_sphere(Vector3(0, 60, 0), 5.0, "stone") > 0, "it builds")
	second.apply_edits(first.take_edits())
	equal(first.take_edits(), PackedByteArray())
	late.load_snapshot(first.take_snapshot())
	for copy: KarstWorld in [second, late]:
		equal(copy.run("hash -9 50 -9 9 70 9"), first.run("hash -9 50 -9 9 70 9"))
	equal(open("flat").load_snapshot(first.take_snapshot()), 0)


func test_a_save_file_is_made_once_and_keeps_edits() -> void:
	var path := temporary("new földer/my game.karst")
	open("flat", 0, path).set_voxel(FROM, "brick")
	var again := open("hills", 0, path)
	equal(again.get_voxel(FROM), "brick")
	var rival := KarstWorld.new()
	check(not rival.open(path), "one writer at a time")
	says(rival.error, "in use")
	check(again.save() and again.save_as(temporary("copy.karst")) and again.close(), "it is saved")
	equal(open(temporary("copy.karst")).get_voxel(FROM), "brick")


func test_files_come_from_the_project_or_its_pack() -> void:
	var world := open("res://tests/files/knoll.toml")
	near(world.get_height(0.0, 0.0), 3.0, 1e-3)
	equal(world.get_material_image("marked", KarstWorld.Facing.TOP, 2).get_pixel(0, 0), Color.MAGENTA)
	equal(world.paste("res://tests/files/slab.vox", Vector3i(0, 9, 0)), 4)
	for round_number in 2:
		var saved := open("res://tests/files/shipped.karst")
		equal(saved.set_voxel(Vector3i(9, 9, 9), "stone"), 1)
		equal(saved.get_voxel(FROM), "brick")


func test_a_recipe_reads_however_it_was_saved() -> void:
	var path := temporary("wide.toml")
	var text := 'extends = "flat"\r\nterrain.density = "4 - y" # é\r\n'
	FileAccess.open(path, FileAccess.WRITE).store_buffer(PackedByteArray([0xff, 0xfe]) + text.to_utf16_buffer())
	near(open(path).get_height(0.0, 0.0), 4.0, 1e-3)


func test_files_and_maps() -> void:
	var world := open("flat")
	world.fill(FROM, TO, "brick")
	equal(world.export_box(temporary("a.vox"), FROM, TO), 24)
	says(KarstTools.import_world(temporary("a.vox"), temporary("a.karst"), {"at": Vector3i(5, 0, 0)})["notes"], "24 voxels")
	equal(open(temporary("a.karst")).get_voxel(Vector3i(5, 0, 0)), "brick")
	equal(world.draw_map(Vector3i(0, -9, 0), Vector3i(15, 9, 7)).get_size(), Vector2i(16, 8))
	equal(world.draw_slice(FROM, TO, Vector3.AXIS_Z).get_size(), Vector2i(3, 2))


func test_noise_and_meshers() -> void:
	var noise := KarstNoise.new()
	var grid := noise.sample_grid(Vector3(0.25, 0.5, 0.75), Vector3.ONE, Vector3i(2, 2, 2))
	check(grid[0] != grid[4], "it varies")
	near(noise.sample_points([Vector3(0.25, 1.5, 0.75)])[0], grid[4], 1e-6)
	var cube := KarstTools.mesh_blocks([0, 7, 0, 0], Vector3i(1, 2, 2))
	var corners: PackedVector3Array = cube[Mesh.ARRAY_VERTEX]
	var indices: PackedInt32Array = cube[Mesh.ARRAY_INDEX]
	equal([indices.size(), cube[Mesh.ARRAY_TEX_UV][0]], [36, Vector2(7, 0)])
	check(Vector3(1, 1, 2) in corners, "z runs before y")
	equal(Plane(corners[indices[0]], corners[indices[1]], corners[indices[2]]).normal, cube[Mesh.ARRAY_NORMAL][indices[0]])
	var level: PackedVector3Array = KarstTools.mesh_smooth([1, 1, 1, 1, -3, -3, -3, -3], Vector3i(2, 2, 2))[Mesh.ARRAY_VERTEX]
	near(level[0].y, 0.25, 1e-3)


func test_progress_is_told_and_can_cancel() -> void:
	var world := open("flat")
	var told: Array[String] = []
	world.progress = func(task: String, _done: float) -> void: told.append(task + world.get_voxel(FROM))
	equal(world.export_box(temporary("a.glb"), Vector3i(0, -9, 0), Vector3i(99, 9, 99), {"triangles": 12}), 12)
	check("exporting" in told, "it hears of the task, and its own calls are refused")
	world.progress = func(_task: String, _done: float) -> bool: return true
	equal(world.export_box(temporary("b.glb"), Vector3i(0, -9, 0), Vector3i(99, 9, 99)), 0)
	says(world.error, "cancelled")
	check(not FileAccess.file_exists(temporary("b.glb")), "a cancelled export leaves no file")
	var stop := world.progress
	world.progress = Callable()
	check(world.export_box(temporary("b.vox"), Vector3i(0, -9, 0), Vector3i(99, 9, 99)) > 0, "with none, it goes on")
	says(KarstTools.import_world(temporary("b.vox"), temporary("b.karst"), {"progress": stop}).get("error", ""), "cancelled")


func test_misuse_is_refused_with_a_remedy() -> void:
	var world := KarstWorld.new()
	equal(world.fill(FROM, TO, "stone"), 0)
	says(world.error, "no world is open")
	world.open(write("bad.toml", 'extends = "flat"\n\nterrain.density = "y +"\n'))
	says(world.error, "bad.toml:3")
	world.open("overwrold")
	says(world.error, "overworld")
	world.open("flat")
	var mistakes := {
		"stone": func() -> void: world.fill(FROM, TO, "stoen"),
		"Vector2": func() -> void: world.fill(FROM, TO, Vector2.ONE),
		"material": func() -> void: world.fill(FROM, TO, -5),
		"2^27": func() -> void: world.read_light(Vector3i.MIN, Vector3i.MAX),
		"centre": func() -> void: world.fill_sphere(Vector3.INF, 1.0, 0),
		"radius": func() -> void: world.fill_sphere(Vector3.ZERO, NAN, 0),
		"colour": func() -> void: world.use_brush(KarstWorld.Tool.STAIN, Vector3.ZERO, 1.0, {"colour": Color.RED}),
		"no material 70000": func() -> void: world.write(FROM, FROM, [70000]),
		"less than 1": func() -> void: world.get_column_grid(Vector2.ZERO, Vector2.ONE, Vector2i(-1, -1)),
		"missing": func() -> void: world.move_body({}, Vector2.ZERO, 0, 1.0),
		"edits": func() -> void: world.apply_edits([1, 2, 3]),
		"gone.vox": func() -> void: world.paste("res://gone.vox", FROM),
	}
	for part: String in mistakes:
		(mistakes[part] as Callable).call()
		says(world.error, part)
		says(world.error, "fix: ")
	says(world.run("fil 0 0 0")["error"], "fill")
	equal(world.run("count -9 0 -9 9 9 9"), {"air": 3610.0})


func test_no_arguments_crash_the_library() -> void:
	var random := RandomNumberGenerator.new()
	random.seed = 1
	var values := [null, true, -1, 0, 3, 1 << 40, NAN, 2.5, "", "stone", &"air", Vector3.ONE, Vector3.INF, Vector2.ONE,
			Vector3i.ONE, Vector3i.MIN, [], [[]], {}, PackedByteArray([1]), PackedInt32Array(), PackedFloat32Array(), self]
	var native := KarstNative.new()
	native.invoke("open", Vector3i.ZERO, ["flat", null, null, 1, 8])
	var refusals := 0
	for method: String in ["aim", "is_ready", "fill", "sphere", "write", "brush", "tick", "apply_edits", "describe", "texture",
			"voxel", "read_materials", "read_light", "columns", "column_grid", "field_points", "field_grid", "sky", "ray",
			"sweep", "move_body", "map", "slice", "noise_grid", "noise_points", "mesh_smooth", "mesh_blocks", "nothing"]:
		for i in 200:
			var arguments := []
			for j in random.randi_range(0, 8):
				arguments.append(values[random.randi() % values.size()])
			refusals += int(native.invoke(method, Vector3i.ZERO, arguments) is StringName)
	check(refusals > 4000, "most of them are refused")
	equal(native.invoke("voxel", Vector3i.ZERO, [Vector3i(50, 50, 50)]), "air")


func test_threads_take_turns() -> void:
	var world := open("flat")
	var task := WorkerThreadPool.add_group_task(func(i: int) -> void: world.set_voxel(Vector3i(i, 0, 0), "brick"), 200)
	WorkerThreadPool.wait_for_group_task_completion(task)
	equal(world.run("count 0 0 0 199 0 0"), {"brick": 200.0})
