extends "case.gd"

const CRATE := preload("../demo/crate.tscn")
const PLAYER := preload("../demo/player.tscn")
const FAR := 1000000


func add_crate(at: Vector3) -> RigidBody3D:
	var crate: RigidBody3D = CRATE.instantiate()
	crate.position = at
	add_child(crate)
	return crate


# Its viewer is taken away, so that the test chooses when ground comes.
func add_player(at: Vector3) -> CharacterBody3D:
	var player: CharacterBody3D = PLAYER.instantiate()
	player.get_node("Camera/Viewer").free()
	player.position = at
	add_child(player)
	return player


func test_one_node_and_a_camera_are_enough() -> void:
	var terrain := add_terrain("flat")
	var camera := Camera3D.new()
	camera.position.y = 2.0
	add_child(camera)
	var area: AABB = await terrain.area_ready
	check(area.has_point(camera.position), "the area is round the camera")
	near(ground_under(Vector3(3, 5, 3)), 0.0, 1e-3)
	await until("all loads", terrain.is_loaded)
	check(terrain._meshes.count() > 100, "it has a horizon")
	equal(terrain.get_child_count(true), 2)
	add_child(DirectionalLight3D.new())
	await until("its sun gives way", func() -> bool: return terrain.get_child_count(true) == 1)


func test_a_scene_keeps_its_own_sun_and_sky() -> void:
	add_child(DirectionalLight3D.new())
	add_child(WorldEnvironment.new())
	var terrain := add_terrain("flat")
	await frames(2)
	equal(terrain.get_child_count(true), 0)


func test_a_server_gets_colliders_alone_for_each_viewer() -> void:
	var terrain := add_terrain("flat")
	add_viewer(Vector3.ZERO, 0.0)
	var second := add_viewer(Vector3(5000, 0, 0), 0.0)
	await until("all loads", terrain.is_loaded)
	equal(terrain._meshes.count(), 0)
	near(ground_under(Vector3(5001, 5, 1)), 0.0, 1e-3)
	near(ground_under(Vector3(1, 5, 1)), 0.0, 1e-3)
	check(is_nan(ground_under(Vector3(2500, 5, 0))), "nothing lies between")
	second.queue_free()
	await until("its ground goes", func() -> bool: return is_nan(ground_under(Vector3(5001, 5, 1))))


func test_bodies_wait_for_their_ground() -> void:
	var terrain := add_terrain("flat")
	var viewer := add_viewer(Vector3(5000, 0, 0))
	var crate := add_crate(Vector3(4, 1, 0))
	crate.apply_central_impulse(Vector3(0, 0, 3))
	var faller := CharacterBody3D.new()
	faller.position.x = 9.0
	add_child(faller)
	get_tree().physics_frame.connect(faller.move_and_collide.bind(Vector3(0, -2, 0)))
	var player := add_player(Vector3(0, 1, 0))
	await until("the far ground loads", terrain.is_loaded)
	await steps(30)
	near(crate.position.y, 1.0, 0.02)
	near(player.position.y, 1.0, 0.02)
	check(faller.position.y >= -2.0, "one that is moved by hand waits too")
	player.position.x = -2.0
	await steps(2)
	near(player.position.x, -2.0, 1e-3)
	viewer.position = Vector3.ZERO
	await until("both land", func() -> bool: return player.is_on_floor() and crate.position.y < 0.6)
	await steps(30)
	near(player.position.y, 0.0, 0.02)
	check(crate.position.y > 0.3 and crate.position.z > 0.5, "the crate has gone on as it was thrown")


func test_a_dig_collides_at_once_and_wakes_what_lay_there() -> void:
	var terrain := add_terrain("flat")
	add_viewer(Vector3.ZERO)
	var crate := add_crate(Vector3(8.5, 0.4, 8.5))
	await until("the crate sleeps", func() -> bool: return crate.sleeping and terrain.is_loaded())
	var changed: Array[Vector3i] = []
	terrain.chunk_changed.connect(changed.append)
	terrain.run("fill 6 -3 6 10 -1 10 air")
	await until("it is shown", func() -> bool: return Vector3i(0, -1, 0) in changed)
	await until("it collides", func() -> bool: return is_equal_approx(ground_under(Vector3(6.5, 5, 6.5)), -3.0))
	await until("the crate falls in", func() -> bool: return crate.position.y < -2.5)


func test_smooth_rock_collides_where_rays_meet_it() -> void:
	var terrain := add_terrain("ice-cave")
	var eye := terrain.get_spawn().origin + Vector3.UP
	add_viewer(eye, 0.0)
	await until("all loads", terrain.is_loaded)
	var before := terrain._colliders._pieces.keys()
	for dug in 2:
		var floor_point: Vector3 = terrain.raycast(eye, Vector3.DOWN)["position"]
		await until("they agree", func() -> bool: return absf(ground_under(eye) - floor_point.y) < 0.1)
		terrain.dig(floor_point, 1.5)
	var kept := before.filter(func(number: int) -> bool: return terrain._colliders._pieces.has(number)).size()
	check(kept < before.size() and before.size() - kept < 12, "a dig remakes only the pieces round it")


func test_play_a_thousand_kilometres_away() -> void:
	var terrain := add_terrain("flat")
	terrain.origin = Vector3i(FAR, 0, FAR)
	terrain.shift_distance = 20.0
	var player := add_player(Vector3(10, 0.1, 0))
	player.add_to_group(KarstTerrain.SHIFTED_GROUP)
	add_viewer(Vector3.ZERO, 32.0, 32.0, player)
	var crate := add_crate(Vector3(12.25, 0.4, 0.25))
	terrain.voxels.set_voxel(Vector3i(FAR + 30, 0, FAR + 4), "brick")
	await until("it stands", func() -> bool: return player.is_on_floor() and terrain.is_loaded())
	player.position.x = 25.0
	equal(await terrain.origin_shifted, Vector3(-25, 0, 0))
	await steps(10)
	equal(terrain.origin, Vector3i(FAR + 25, 0, FAR))
	check(player.is_on_floor() and player.position.length() < 0.05, "the player stands at the origin")
	equal(terrain.to_voxel(crate.position), Vector3i(FAR + 12, 0, FAR))
	near(ground_under(Vector3(5.002, 5, 4.5)), 1.0, 1e-3)
	near(ground_under(Vector3(4.998, 5, 4.5)), 0.0, 1e-3)


func test_it_may_be_moved_turned_and_scaled() -> void:
	var terrain := add_terrain("flat")
	terrain.transform = Transform3D(Basis(Vector3.UP, 1.0).scaled(Vector3.ONE / 2), Vector3(100, 7, 0))
	add_viewer(Vector3(100, 8, 0))
	terrain.run("fill 4 0 0 4 3 0 brick")
	await until("all loads", terrain.is_loaded)
	var above := terrain.from_voxel(Vector3i(4, 9, 0))
	near(ground_under(above), 9.0, 1e-3)
	near(terrain.raycast(above, Vector3.DOWN)["distance"], 2.75, 1e-3)


func test_navigation_meshes_bake_from_it() -> void:
	var region := NavigationRegion3D.new()
	region.navigation_mesh = NavigationMesh.new()
	region.navigation_mesh.filter_baking_aabb = AABB(Vector3(-10, -2, -10), Vector3(20, 8, 20))
	add_child(region)
	var terrain := add_terrain("flat", region)
	terrain.run("fill 0 0 -5 0 3 5 brick")
	add_viewer(Vector3.ZERO, 0.0)
	terrain.request_area(region.navigation_mesh.filter_baking_aabb)
	while await terrain.area_ready != region.navigation_mesh.filter_baking_aabb:
		pass
	# Godot loses a mesh that comes while it is still building a region's first, empty one.
	var map := region.get_navigation_map()
	await until("the map is built", func() -> bool: return NavigationServer3D.map_get_iteration_id(map) > 1)
	region.bake_navigation_mesh(false)
	var route := func() -> PackedVector3Array:
		return NavigationServer3D.map_get_path(map, Vector3(-4, 0, 0), Vector3(4, 0, 0), true)
	await until("there is a path", func() -> bool: return not (route.call() as PackedVector3Array).is_empty())
	check(Array(route.call()).any(func(point: Vector3) -> bool: return absf(point.z) > 5.0), "it goes round the wall")


func test_a_scatter_plants_scenes_and_meshes() -> void:
	var terrain := add_terrain("res://tests/files/knoll.toml")
	add_viewer(Vector3.ZERO).scatter_distance = 16.0
	var posts := KarstScatter.new()
	posts.scatter = "posts"
	posts.scenes = [PackedScene.new()]
	var marker := Marker3D.new()
	posts.scenes[0].pack(marker)
	marker.free()
	posts.mesh = BoxMesh.new()
	terrain.add_child(posts)
	await until("all is planted", func() -> bool: return terrain.is_loaded() and posts._stale.is_empty() and posts.get_child_count() > 0)
	var markers := posts.find_children("*", "Marker3D", true, false)
	var drawn := 0
	for holder: MultiMeshInstance3D in posts.get_children():
		drawn += holder.multimesh.instance_count
	check(markers.size() > 20 and drawn == markers.size(), "each place has both")
	var first: Marker3D = markers[0]
	near(first.global_position.y, 3.0, 0.01)
	var id := first.get_instance_id()
	terrain.dig(first.global_position, 1.6)
	await until("it goes with its ground", func() -> bool: return not is_instance_id_valid(id))
	check(markers.filter(is_instance_valid).size() > markers.size() - 6, "the others stay")


func test_liquids_flow_by_themselves() -> void:
	var terrain := add_terrain(write("wet.toml", 'extends = "flat"\nmaterials.water.shape = "liquid"'))
	add_viewer(Vector3.ZERO)
	terrain.voxels.set_voxel(Vector3i(0, 3, 0), "water")
	await until("it reaches the ground", func() -> bool: return terrain.voxels.get_voxel(Vector3i(1, 0, 0)) == "water")


func test_a_bad_world_leaves_the_one_before() -> void:
	var terrain := add_terrain("flat")
	terrain.voxels.set_voxel(Vector3i.ZERO, "brick")
	terrain.world = write("bad.toml", 'extends = "flat"\nterrain.density = "y +"\n')
	equal(terrain.voxels.get_voxel(Vector3i.ZERO), "brick")
	says(terrain._get_configuration_warnings()[0], "bad.toml:2")
	terrain.world = "user://no such world.karst"
	equal(terrain.voxels.get_voxel(Vector3i.ZERO), "brick")
	check(not terrain.voxels.open("hills"), "a terrain's world cannot be opened anew")
	terrain.world = "hills"
	check(terrain.voxels.is_open() and terrain.error.is_empty(), "another opens")


func test_the_next_level_takes_the_save_file_over() -> void:
	var first := add_terrain("flat")
	first.save_file = temporary("kept.karst")
	first.voxels.set_voxel(Vector3i.ZERO, "brick")
	first.queue_free()
	var second := add_terrain("flat")
	second.save_file = temporary("kept.karst")
	equal(second.voxels.get_voxel(Vector3i.ZERO), "brick")


func test_the_origin_does_not_run_after_a_viewer_that_stays() -> void:
	var terrain := add_terrain("flat")
	terrain.shift_distance = 20.0
	add_viewer(Vector3(30, 0, 0))
	await frames(4)
	equal(terrain.origin, Vector3i.ZERO)


func test_an_area_is_ready_only_with_its_edits() -> void:
	var terrain := add_terrain("flat")
	add_viewer(Vector3.ZERO, 0.0, 64.0)
	var area := AABB(Vector3.ONE * -30, Vector3.ONE * 60)
	await until("it is ready", terrain.is_area_ready.bind(area))
	terrain.run("fill -60 -20 -60 60 -1 60 air")
	await until("it is ready again", terrain.is_area_ready.bind(area))
	near(ground_under(Vector3(29, 5, 29)), -20.0, 1e-3)


func test_it_may_go_at_any_moment() -> void:
	var viewer := add_viewer(Vector3.ZERO, 64.0)
	add_crate(Vector3(0, 90, 0))
	for wait in 8:
		var terrain := add_terrain("overworld")
		terrain.save_file = temporary("kept.karst")
		equal(terrain.run("count 0 200 0 9 200 0").get("brick", 0.0), float(wait))
		terrain.voxels.set_voxel(Vector3i(wait, 200, 0), "brick")
		await frames(wait)
		remove_child(terrain)
		add_child(terrain)
		viewer.position.x += 1e9
		await frames(1)
		viewer.position.x = 0.0
		if wait % 2 == 0:
			terrain.voxels.close()
			await frames(1)
		terrain.free()
