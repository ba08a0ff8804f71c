@tool
extends RefCounted
# Puts the library's batches into effect, a little in each frame. A batch's meshes show all at once,
# since only a whole batch has no gaps and no place twice.

const Bridge := preload("bridge.gd")
const _HURRIED_FRAMES := 2

var is_loaded := false
# From a viewer's arrival until all has come.
var is_filling := true
# Of each chunk, the instances of each scatter.
var plantings: Dictionary[Vector3i, Dictionary] = {}

var _terrain: KarstTerrain
var _bridge: Bridge
var _items := []
var _next := 0
var _hurried_frames := 0


func _init(terrain: KarstTerrain, bridge: Bridge) -> void:
	_terrain = terrain
	_bridge = bridge


# After an edit, which must show whatever the budget.
func hurry() -> void:
	_hurried_frames = _HURRIED_FRAMES


# With every edit so far. `kind` is 0 for meshes and 1 for colliders.
func has(from: Vector3i, to: Vector3i, kind: int) -> bool:
	return _bridge.peek("is_ready", [from, to, kind], false) and _hurried_frames < _HURRIED_FRAMES


# Whether there are colliders, if perhaps those from before an edit.
func has_ground(from: Vector3i, to: Vector3i) -> bool:
	const GROUND := 2
	return _bridge.peek("is_ready", [from, to, GROUND], false)


# `deadline` is in microseconds of Time. One item is taken however late it is.
func advance(aim: Array, deadline: int) -> void:
	_bridge.peek("aim", aim)
	if _hurried_frames > 0:
		_hurried_frames -= 1
		var waiting: int = _bridge.peek("hurry", [], 0)
		_take_rest()
		for i in waiting:
			_start_batch()
			_take_rest()
	while _next < _items.size() or _start_batch():
		_take_next()
		if Time.get_ticks_usec() > deadline:
			break
	_terrain._meshes.free_some(deadline)


func _take_rest() -> void:
	while _next < _items.size():
		_take_next()


func _start_batch() -> bool:
	var batch: Variant = _bridge.peek("next_batch")
	_items = batch if batch is Array else []
	_next = 0
	return not _items.is_empty()


func _take_next() -> void:
	var item: Dictionary = _items[_next]
	_next += 1
	match item["type"]:
		"mesh":
			_terrain._meshes.prepare(item)
		"colors":
			_terrain._meshes.recolor(item["chunk"], item["attributes"])
			_terrain.chunk_changed.emit.call_deferred(item["chunk"])
		"body":
			_terrain._colliders.take(item)
			_terrain._guard.note_change(item["chunk"])
		"planting":
			_plant(item["chunk"], item["scatters"])
		"palette":
			_terrain._looks.take_palette(item)
		"probe":
			_terrain._daylight.take_probe(item)
		"warning":
			push_warning("Karst: %s" % item["text"])
		"end":
			_finish(item["is_loaded"])


func _plant(chunk: Vector3i, scatters: Dictionary) -> void:
	if scatters.is_empty():
		plantings.erase(chunk)
	else:
		plantings[chunk] = scatters
	for scatter in _terrain._scatters():
		scatter._note_change(chunk)


func _finish(has_all: bool) -> void:
	for chunk in _terrain._meshes.commit():
		_terrain.chunk_changed.emit.call_deferred(chunk)
	if has_all and not is_loaded:
		_terrain.loaded.emit.call_deferred()
	is_loaded = has_all
	is_filling = is_filling and not has_all
