@tool
extends RefCounted
# Tells which parts of a terrain are in effect, and keeps those that someone waits for.

const Viewers := preload("viewers.gd")
const _MAX_SIDE := 512
const _MAX_REQUESTS := 4096

var _terrain: KarstTerrain
# Each has two voxels, the area as it was given, and the origin of that time.
var _requests: Array[Array] = []


func _init(terrain: KarstTerrain) -> void:
	_terrain = terrain


# Empty for an area that is refused.
func corners_of(area: AABB) -> Array[Vector3i]:
	var local := _terrain._to_scene().affine_inverse() * area.abs()
	if not local.is_finite() or local.get_longest_axis_size() > _MAX_SIDE:
		push_error("Karst: the area is longer than the limit of 512 voxels\n  fix: ask about a smaller one")
		return []
	return [Vector3i(local.position.floor()) + _terrain.origin, Vector3i(local.end.floor()) + _terrain.origin]


# `kinds` are those of viewers.gd.
func has(corners: Array[Vector3i], kinds: int) -> bool:
	var stream := _terrain._stream
	if kinds == 0 or stream == null or corners.is_empty():
		return false
	# Both are asked, so that both are watched.
	var has_meshes := kinds & Viewers.MESHES == 0 or stream.has(corners[0], corners[1], 0)
	var has_colliders := kinds & Viewers.COLLIDERS == 0 or stream.has(corners[0], corners[1], 1)
	return has_meshes and has_colliders


func request(area: AABB) -> void:
	var corners := corners_of(area)
	if _requests.size() == _MAX_REQUESTS:
		push_error("Karst: 4,096 areas are waited for, which is the limit\n  fix: ask for those that a viewer reaches")
	elif corners:
		_requests.append([corners, area, _terrain.origin])


# Those that have become ready: what was requested, and the places where viewers have arrived.
func take_ready(viewers: Viewers) -> Array[AABB]:
	var ready: Array[AABB] = []
	for id: int in viewers.arriving.keys():
		var area := _terrain._to_scene() * viewers.surroundings_of(id)
		if area.is_finite() and has(corners_of(area), viewers.wanted_by(id)):
			viewers.arriving.erase(id)
			ready.append(area)
	var waiting: Array[Array] = []
	for entry in _requests:
		if has(entry[0], viewers.wanted):
			var area: AABB = entry[1]
			ready.append(AABB(area.position + _terrain._to_scene().basis * Vector3(entry[2] - _terrain.origin), area.size))
		else:
			waiting.append(entry)
	_requests = waiting
	return ready
