@tool
@icon("icons/terrain.svg")
class_name KarstTerrain
extends Node3D
## An endless voxel world, lit in colour, that bodies walk on and scripts dig in.
##
## Add one, and choose its [member world]. It streams round each [KarstViewer], or else round the
## current camera. If the scene has no sun or no environment, it brings its own.
## [codeblock]
## $Player.global_transform = $KarstTerrain.get_spawn()
## var hit: Dictionary = $KarstTerrain.raycast(camera.global_position, -camera.global_basis.z)
## if hit:
##     $KarstTerrain.dig(hit.position, 2.0)
## [/codeblock]
## Its methods take points of the scene. [member voxels] has all the rest.

## The world has been opened, or opened anew.
signal opened
## The meshes and colliders have come round a viewer that is new or has jumped, or for an area that
## [method request_area] asked for.
signal area_ready(area: AABB)
## All that the viewers want has come, out to the horizon.
@warning_ignore("unused_signal")
signal loaded
## A call has changed voxels. They show and collide within two frames.
signal edited
## What is shown of a chunk has come, changed or gone. It starts at the voxel [code]32 * chunk[/code].
@warning_ignore("unused_signal")
signal chunk_changed(chunk: Vector3i)
## [method shift_origin] has moved the land by that much in the scene.
signal origin_shifted(motion: Vector3)

## [method shift_origin] moves the nodes of this group with the land.
const SHIFTED_GROUP := &"karst_shifted"

const _Areas := preload("internal/areas.gd")
const _BodyGuard := preload("internal/body_guard.gd")
const _Colliders := preload("internal/colliders.gd")
const _Daylight := preload("internal/daylight.gd")
const _Looks := preload("internal/looks.gd")
const _Meshes := preload("internal/meshes.gd")
const _Stream := preload("internal/stream.gd")
const _Viewers := preload("internal/viewers.gd")
const _WorldFiles := preload("internal/world_files.gd")
const _PRESETS := "karst,alpine,canyon,overworld,hills,ice-cave,sea-cave,dungeon,flat"
const _WATCH_SECONDS := 0.5

## A preset, a recipe ([code].toml[/code]) or a saved world ([code].karst[/code]). In the editor it
## follows a recipe as that is saved.
@export_custom(PROPERTY_HINT_ENUM_SUGGESTION, _PRESETS) var world := "overworld":
	set(value):
		_is_due = _is_due or value != world
		world = value
## 0 leaves the recipe's own. A saved world keeps the one that it was made with.
@warning_ignore("shadowed_global_identifier")
@export var seed := 0:
	set(value):
		_is_due = _is_due or value != seed
		seed = value
## Such as [code]user://game.karst[/code]. It is made from [member world] the first time, and keeps
## every edit. With none, edits last only if [member world] is a saved world outside
## [code]res://[/code]. To keep the edits that are already made, first call [method KarstWorld.save_as].
@export var save_file := "":
	set(value):
		_is_due = _is_due or value != save_file
		save_file = value
## Whether liquids flow once they are disturbed.
@export var liquids_flow := true
## The main thread's time for streaming in each frame. An edit may take more, and a first load or a
## jump takes five times as much, or a quarter of a slow frame.
@export_range(0.1, 16.0, 0.1, "suffix:ms") var frame_budget := 0.7

@export_group("Origin")
## The voxel whose lowest corner is at this node. In the editor it starts at the spawn, and from there
## follows a change of [member world] or [member seed].
@export var origin := Vector3i.ZERO:
	set(value):
		origin = value
		_voxels.origin = value
		_place()
## Above 0, [method shift_origin] is called whenever the first viewer is this far from the node.
@export_range(0.0, 8192.0, 1.0, "suffix:m") var shift_distance := 0.0
@export_tool_button("Move the origin to the spawn", "Marker3D") var _to_spawn := _move_origin_to_spawn

@export_group("Daylight")
## It sets how much lamps show under the sky, and the terrain's own sun. That rises at 6.
@export_range(0.0, 24.0, 0.01) var hour := 9.5:
	set(value):
		hour = fposmod(value, 24.0) if is_finite(value) else hour
		_is_sky_due = true
## Whether to add a sun and an environment, each if the scene has none.
@export var own_daylight := true:
	set(value):
		own_daylight = value
		_is_sky_due = true

@export_group("Collision")
@export_flags_3d_physics var collision_layer := 1:
	set(value):
		collision_layer = value
		_colliders.set_layer(value)
## Whether a [CharacterBody3D] or a [RigidBody3D] waits where it is until the ground there has come.
@export var holds_bodies := true

@export_group("Materials")
## Each replaces one of those in [code]addons/karst/shaders[/code]. A [ShaderMaterial] is given the
## uniforms of [code]world.gdshaderinc[/code], so two terrains cannot share one.
@export var block_material: Material:
	set(value):
		block_material = _replace(KarstWorld.Part.SOLID, value)
## For leaves, and other cubes with holes.
@export var cutout_material: Material:
	set(value):
		cutout_material = _replace(KarstWorld.Part.CUTOUT, value)
@export var glass_material: Material:
	set(value):
		glass_material = _replace(KarstWorld.Part.GLASS, value)
@export var liquid_material: Material:
	set(value):
		liquid_material = _replace(KarstWorld.Part.LIQUID, value)
@export var plant_material: Material:
	set(value):
		plant_material = _replace(KarstWorld.Part.PLANT, value)
@export var smooth_material: Material:
	set(value):
		smooth_material = _replace(KarstWorld.Part.SMOOTH, value)
@export var horizon_material: Material:
	set(value):
		horizon_material = _replace(_Looks.HORIZON, value)
## For the boxes that stand for far trees and buildings.
@export var far_box_material: Material:
	set(value):
		far_box_material = _replace(_Looks.FAR_BOXES, value)
@export_flags_3d_render var render_layers := 1:
	set(value):
		render_layers = value
		_meshes.set_layers(value)

## The world's voxels. Its points are in this node's own space. Another [member world],
## [member seed] or [member save_file] replaces it.
var voxels: KarstWorld:
	get:
		_open_if_due()
		return _voxels
## Why the world could not be opened, or empty. The one before it, if any, then stays.
var error := ""
## The main thread's work for this terrain in the last frame, in milliseconds.
var frame_time := 0.0

# For each saved world, the id of the last terrain that opened it.
static var _writers: Dictionary[String, int] = {}

var _voxels := KarstWorld.new()
var _kept_file := ""
var _opened_as := []
var _follows_spawn := false
var _is_guest := false
var _looks := _Looks.new()
var _meshes := _Meshes.new(_looks)
var _colliders := _Colliders.new(self)
var _viewers := _Viewers.new(self)
var _areas := _Areas.new(self)
var _guard := _BodyGuard.new(self)
var _daylight := _Daylight.new(self)
var _stream: _Stream
var _files := _WorldFiles.new()
var _stamp := ""
var _warnings := PackedStringArray()
var _is_due := true
var _is_sky_due := true
var _since_watch := 0.0
var _physics_usec := 0


func _init() -> void:
	# Last, so as to see this frame's edits and moves.
	process_priority = 1000
	process_physics_priority = 1000
	set_notify_transform(true)


func _notification(what: int) -> void:
	match what:
		NOTIFICATION_ENTER_WORLD:
			_meshes.enter(get_world_3d().scenario)
			_colliders.enter(get_world_3d().space)
			_meshes.set_visible(is_visible_in_tree())
			_place()
			_is_sky_due = true
			if not Engine.is_editor_hint():
				_guard.start()
		NOTIFICATION_EXIT_WORLD:
			_meshes.enter(RID())
			_colliders.enter(RID())
			_guard.stop()
		NOTIFICATION_TRANSFORM_CHANGED:
			_place()
		NOTIFICATION_VISIBILITY_CHANGED:
			_meshes.set_visible(is_visible_in_tree())
		NOTIFICATION_ENTER_TREE:
			# Notifications, since a script that extends this one would hide _process.
			set_process(true)
			# One that has just been added in the editor has no owner yet, and would show the inside of a hill.
			if Engine.is_editor_hint() and owner == null and scene_file_path.is_empty() and not is_node_ready():
				_follows_spawn = origin == Vector3i.ZERO
			_is_due = _is_due or not _voxels.is_open()
			get_tree().node_added.connect(_daylight.note_added)
			set_physics_process(not Engine.is_editor_hint())
		NOTIFICATION_EXIT_TREE:
			get_tree().node_added.disconnect(_daylight.note_added)
		NOTIFICATION_PROCESS:
			var started := Time.get_ticks_usec()
			_advance(get_process_delta_time())
			frame_time = (Time.get_ticks_usec() - started + _physics_usec) / 1000.0
			_physics_usec = 0
		NOTIFICATION_PHYSICS_PROCESS:
			var started := Time.get_ticks_usec()
			_guard.advance(holds_bodies and _viewers.may_collide, get_physics_process_delta_time())
			_physics_usec += Time.get_ticks_usec() - started


func _get_configuration_warnings() -> PackedStringArray:
	return (PackedStringArray([error]) if error else PackedStringArray()) + _warnings


## Runs a line of the console's language, as [method KarstWorld.run] does.
func run(command: String) -> Dictionary:
	return voxels.run(command)


## Where a player's feet start, and the way that they face.
func get_spawn() -> Transform3D:
	return (_to_scene() * voxels.get_spawn()).orthonormalized()


## The first solid along a ray, as [method KarstWorld.raycast] gives it. It needs no colliders.
func raycast(from: Vector3, direction: Vector3, reach := 100.0) -> Dictionary:
	var inwards := _to_scene().affine_inverse()
	var along := inwards.basis * direction.normalized()
	var hit := voxels.raycast(inwards * from, along, reach * along.length())
	if not hit.is_empty():
		var point: Vector3 = _to_scene() * hit["position"]
		var normal: Vector3 = _to_scene().basis * hit["normal"]
		hit.merge({"position": point, "normal": normal.normalized(), "distance": from.distance_to(point)}, true)
	return hit


## Digs a ball, whose radius is in voxels. Gives how many changed.
func dig(centre: Vector3, radius: float) -> int:
	return voxels.use_brush(KarstWorld.Tool.DIG, _to_scene().affine_inverse() * centre, radius)


## Fills what is not solid in a ball with a material, given by its name or its number.
func build(centre: Vector3, radius: float, material: Variant) -> int:
	return voxels.use_brush(KarstWorld.Tool.ADD, _to_scene().affine_inverse() * centre, radius, {"material": material})


## The voxel that holds a point of the scene.
func to_voxel(point: Vector3) -> Vector3i:
	return Vector3i((_to_scene().affine_inverse() * point).floor()) + origin


## The centre of a voxel, in the scene.
func from_voxel(voxel: Vector3i) -> Vector3:
	return _to_scene() * (Vector3(voxel - origin) + Vector3(0.5, 0.5, 0.5))


## Whether a box of the scene has the meshes and colliders that the viewers want. For a place that
## has not been asked about of late, it is false for a frame or two.
func is_area_ready(area: AABB) -> bool:
	return _areas.has(_areas.corners_of(area), _viewers.wanted)


## Has [signal area_ready] tell when that is so. Some viewer must reach the area.
func request_area(area: AABB) -> void:
	_areas.request(area)


## Whether all that the viewers want has come.
func is_loaded() -> bool:
	return _stream != null and _stream.is_loaded


## Adds [param voxel_offset] to [member origin], which moves the land back by as much. The nodes in
## the group [constant SHIFTED_GROUP] move with it. Play far from the world's middle then has all the
## precision of play near it.
func shift_origin(voxel_offset: Vector3i) -> void:
	var motion := _to_scene().basis * -Vector3(voxel_offset)
	origin += voxel_offset
	if is_inside_tree():
		_guard.shift(get_tree().get_nodes_in_group(SHIFTED_GROUP), motion)
	origin_shifted.emit(motion)


func _to_scene() -> Transform3D:
	return global_transform if is_inside_tree() else transform


func _advance(seconds: float) -> void:
	_watch_recipe(seconds)
	_open_if_due()
	if not _voxels.is_open():
		return
	_shift_if_far()
	_viewers.survey()
	if _is_sky_due:
		_is_sky_due = false
		var sky := _voxels.get_sky(hour)
		_looks.set_sky(sky)
		_daylight.set_sky(sky if own_daylight else {})
	_looks.set_parameter(&"karst_detail", _viewers.detail)
	_daylight.advance(_viewers.reach, seconds)
	_stream.is_filling = _stream.is_filling or _viewers.has_arrival
	var flows := liquids_flow and not _is_guest and not Engine.is_editor_hint()
	var budget := 1000.0 * (maxf(5.0 * frame_budget, 250.0 * minf(seconds, 0.4)) if _stream.is_filling else frame_budget)
	_stream.advance([_viewers.records.values(), seconds if flows else 0.0, _daylight.wants_probe()], Time.get_ticks_usec() + int(budget))
	# Listeners may change anything, or free this node, so they are told afterwards.
	for area in _areas.take_ready(_viewers):
		area_ready.emit.call_deferred(area)


func _watch_recipe(seconds: float) -> void:
	_since_watch += seconds
	if Engine.is_editor_hint() and _since_watch > _WATCH_SECONDS:
		_since_watch = 0.0
		_is_due = _is_due or _files.stamp() != _stamp


# The saved world that edits go to, or nothing.
func _file_to_keep() -> String:
	var own := world if _WorldFiles.is_saved_world(world) and not world.begins_with("res://") else ""
	return "" if Engine.is_editor_hint() or _is_guest else ProjectSettings.globalize_path(save_file if save_file else own)


# While it follows another peer's world, its own saved one is put aside.
func _set_guest(is_guest: bool) -> void:
	var before := _file_to_keep()
	_is_guest = is_guest
	_is_due = _is_due or before != _file_to_keep()


func _open_if_due() -> void:
	if not _is_due:
		return
	if OS.get_thread_caller_id() != OS.get_main_thread_id():
		push_error("Karst: the terrain has yet to open its world\n  fix: get its voxels on the main thread, and hand those over")
		return
	_is_due = false
	var in_editor := Engine.is_editor_hint()
	var file := _file_to_keep()
	# Two worlds cannot write one file. The level before this one may not have been freed yet.
	var writer := instance_from_id(_writers.get(file, 0)) as KarstTerrain
	if writer and writer._kept_file == file and (writer == self or not writer.is_inside_tree() or _Daylight.is_going(writer)):
		writer._close()
	var next := KarstWorld.new()
	next.origin = origin
	next._opens_copy = in_editor or _is_guest
	next._open(world, seed, save_file if file else "")
	next._is_terrains = true
	error = next.error
	_files = next._files
	_stamp = _files.stamp()
	if in_editor and next.is_open() and _voxels.is_open() and _opened_as != [world, seed]:
		_follows_spawn = Vector3i(_voxels.get_spawn().origin.floor()) == Vector3i.ZERO
	if next.is_open() or _is_guest:
		_close()
	if next.is_open():
		_voxels = next
		_kept_file = file
		_opened_as = [world, seed]
		if _follows_spawn:
			_follows_spawn = false
			_move_origin_to_spawn()
		if file:
			_writers[file] = get_instance_id()
		_voxels.edited.connect(_on_edited)
		_stream = _Stream.new(self, next._bridge)
		_viewers.forget()
		_warnings = next.take_warnings()
		_is_sky_due = true
	update_configuration_warnings()
	if error and not in_editor:
		push_error("Karst: " + error)
	if next.is_open():
		opened.emit.call_deferred()


func _close() -> void:
	if _voxels.is_open():
		_voxels.close()
	_stream = null
	_kept_file = ""
	_meshes.clear()
	_colliders.clear()
	for scatter in _scatters():
		scatter._clear()


func _scatters() -> Array[KarstScatter]:
	var found: Array[KarstScatter] = []
	for child in get_children():
		if child is KarstScatter:
			found.append(child)
	return found


func _on_edited() -> void:
	# A frame must not wait for another thread, which may be making one edit after another.
	if _stream and OS.get_thread_caller_id() == OS.get_main_thread_id():
		_stream.hurry()
	# A script may edit from any thread, but a node's signals belong to the main one.
	edited.emit.call_deferred()


func _place() -> void:
	if not is_inside_tree():
		return
	_meshes.place(global_transform, origin)
	_colliders.place(global_transform, origin)
	_looks.place(global_transform, origin)
	for scatter in _scatters():
		scatter._place(origin)


func _shift_if_far() -> void:
	if shift_distance <= 0.0 or Engine.is_editor_hint():
		return
	var eye := _viewers.first_eye()
	if eye.length() <= maxf(shift_distance, 1.0) or not eye.is_finite():
		return
	shift_origin(Vector3i(eye.round()))
	if _viewers.first_eye().is_equal_approx(eye):
		shift_origin(-Vector3i(eye.round()))
		shift_distance = 0.0
		push_error("Karst: the origin cannot shift, as the viewer stays behind\n  fix: put your player in the group karst_shifted")


func _replace(slot: int, material: Material) -> Material:
	_looks.replace(slot, material)
	_meshes.assign_materials()
	return material


func _move_origin_to_spawn() -> void:
	origin += Vector3i(voxels.get_spawn().origin.floor())
	Engine.get_singleton(&"EditorInterface").call(&"mark_scene_as_unsaved")
