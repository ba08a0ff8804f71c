extends SceneTree
# The add-on's figures, as lines of JSON, at 60 frames a second. The camera draws nothing, but a real
# renderer is still given every mesh.

const SPEED := 30.0
const FLIGHT_SECONDS := 30.0

var _terrain := KarstTerrain.new()
var _viewer := KarstViewer.new()


func _initialize() -> void:
	Engine.max_fps = 60
	_run.call_deferred()


func _run() -> void:
	var camera := Camera3D.new()
	camera.cull_mask = 0
	_terrain.own_daylight = false
	_viewer.add_child(camera)
	root.add_child(_viewer)
	await _warm_up()
	await _load()
	await _dig()
	await _fly()
	quit()


# A game has its shaders compiled before its first level, or in a cache.
func _warm_up() -> void:
	_terrain.world = "hills"
	root.add_child(_terrain)
	await _terrain.loaded
	await create_timer(3.0).timeout


func _load() -> void:
	var started := Time.get_ticks_usec()
	_terrain.world = "overworld"
	_viewer.position = _terrain.get_spawn().origin + Vector3.UP
	await _terrain.area_ready
	var playable := Time.get_ticks_usec() - started
	await _terrain.loaded
	_report("load", {"playable_s": playable / 1e6, "complete_s": (Time.get_ticks_usec() - started) / 1e6})


func _dig() -> void:
	var frames := PackedFloat64Array()
	var times := PackedFloat64Array()
	var changed: Array[Vector3i] = []
	_terrain.chunk_changed.connect(changed.append)
	for i in 40:
		var above := _viewer.position + Vector3((6.0 + 0.7 * i) * cos(2.4 * i), 20.0, (6.0 + 0.7 * i) * sin(2.4 * i))
		var before := _ground_under(above)
		var chunk := Vector3i(((before + 0.5 * Vector3.DOWN) / 32.0).floor())
		if not before.is_finite():
			continue
		changed.clear()
		var started := Time.get_ticks_usec()
		_terrain.dig(before, 2.0)
		var milliseconds := (Time.get_ticks_usec() - started) / 1000.0
		var count := 0
		while count < 60 and (chunk not in changed or _ground_under(above).is_equal_approx(before)):
			await process_frame
			milliseconds = maxf(milliseconds, _terrain.frame_time)
			count += 1
		frames.append(count)
		times.append(milliseconds)
		await create_timer(0.1).timeout
		await process_frame
	_report("dig", {"frames": _spread_of(frames), "worst_frame_ms": _spread_of(times)})


func _fly() -> void:
	var times := PackedFloat64Array()
	var without_ground := 0
	var start := _viewer.position
	var started := Time.get_ticks_usec()
	while Time.get_ticks_usec() - started < FLIGHT_SECONDS * 1e6:
		var place := start + Vector3(0.6, 0.0, -0.8) * SPEED * (Time.get_ticks_usec() - started) / 1e6
		_viewer.position = Vector3(place.x, _terrain.voxels.get_height(place.x, place.z) + 6.0, place.z)
		await process_frame
		times.append(_terrain.frame_time)
		var has_ground := not _terrain.raycast(_viewer.position, Vector3.DOWN, 20.0).is_empty()
		without_ground += int(has_ground and not _ground_under(_viewer.position).is_finite())
	_report("flight", {"main_thread_ms": _spread_of(times), "frames_without_ground": without_ground})


func _ground_under(point: Vector3) -> Vector3:
	var ray := PhysicsRayQueryParameters3D.create(point, point + 60.0 * Vector3.DOWN)
	return root.world_3d.direct_space_state.intersect_ray(ray).get("position", Vector3.INF)


func _spread_of(values: PackedFloat64Array) -> Dictionary:
	values.sort()
	return {"count": values.size(), "median": values[values.size() >> 1], "p99": values[int(0.99 * values.size())], "worst": values[-1]}


func _report(name: String, figures: Dictionary) -> void:
	var renderer := "none" if DisplayServer.get_name() == "headless" else RenderingServer.get_current_rendering_method()
	print(JSON.stringify({"name": "godot_" + name, "renderer": renderer}.merged(figures), "", false))
