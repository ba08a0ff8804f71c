@tool
extends Node3D
# What every test extends. Each has a node of its own, which is freed with all that it made.

const PATIENCE_SECONDS := 120.0

var checks := 0
var failures := 0

var _folder := DirAccess.create_temp("karst-test")


func check(holds: bool, what: String) -> void:
	checks += 1
	if not holds:
		failures += 1
		print("  not so: ", what)


func equal(found: Variant, wanted: Variant) -> void:
	check(found == wanted, "%s is %s" % [found, wanted])


func near(found: float, wanted: float, slack: float) -> void:
	check(absf(found - wanted) <= slack, "%s is within %s of %s" % [found, slack, wanted])


func says(text: String, part: String) -> void:
	check(text.contains(part), '"%s" has "%s"' % [text, part])


func until(what: String, holds: Callable) -> void:
	var deadline := Time.get_ticks_msec() + 1000.0 * PATIENCE_SECONDS
	while not holds.call() and Time.get_ticks_msec() < deadline:
		await get_tree().process_frame
	check(holds.call(), what)


func frames(count: int) -> void:
	for i in count:
		await get_tree().process_frame


func steps(count: int) -> void:
	for i in count:
		await get_tree().physics_frame


func temporary(name_of_file: String) -> String:
	return _folder.get_current_dir().path_join(name_of_file)


func write(name_of_file: String, text: String) -> String:
	FileAccess.open(temporary(name_of_file), FileAccess.WRITE).store_string(text)
	return temporary(name_of_file)


func add_terrain(world: String, parent: Node = self) -> KarstTerrain:
	var terrain := KarstTerrain.new()
	terrain.world = world
	parent.add_child(terrain)
	return terrain


func add_viewer(at: Vector3, view := 32.0, collision := 16.0, parent: Node = self) -> KarstViewer:
	var viewer := KarstViewer.new()
	viewer.view_distance = view
	viewer.horizon_distance = 0.0
	viewer.collision_distance = collision
	viewer.position = at
	parent.add_child(viewer)
	return viewer


# The height at which Godot's physics meets something under that point, or NAN.
func ground_under(point: Vector3) -> float:
	var hit := get_world_3d().direct_space_state.intersect_ray(PhysicsRayQueryParameters3D.create(point, point + 60.0 * Vector3.DOWN))
	var place: Vector3 = hit.get("position", Vector3.ONE * NAN)
	return place.y
