@tool
extends RefCounted
# Finds, in each frame, the places round which a terrain streams.

const MESHES := 1
const COLLIDERS := 2
# A viewer that moves so many metres in one frame has jumped.
const _JUMP := 48.0
# Metres each way from a viewer that make its place fit to play in.
const _SURROUNDINGS := 12.0

# For the library's "aim", by id: the id, the eye, the way ahead and the four ranges.
var records: Dictionary[int, Array] = {}
# Of MESHES and COLLIDERS.
var wanted := 0
# With no viewer yet, bodies still wait for their ground.
var may_collide := true
# Whether one is new or has jumped in this frame.
var has_arrival := false
# The ids of those, until their surroundings have come.
var arriving: Dictionary[int, bool] = {}
# Metres of chunks under a horizon, and of all that is drawn.
var detail := 128.0
var reach := 0.0

var _terrain: KarstTerrain
var _defaults: Vector4
var _last_voxels: Dictionary[int, Vector3i] = {}


func _init(terrain: KarstTerrain) -> void:
	_terrain = terrain
	var usual := KarstViewer.new()
	_defaults = usual._ranges()
	usual.free()


func forget() -> void:
	_last_voxels.clear()


func first_eye() -> Vector3:
	var nodes := _nodes()
	return _terrain.to_local(nodes[0].global_position) if nodes else Vector3.ZERO


func wanted_by(id: int) -> int:
	return (MESHES if records[id][3] > 0.0 else 0) | (COLLIDERS if records[id][5] > 0.0 else 0)


# In the terrain's space.
func surroundings_of(id: int) -> AABB:
	var meshes: float = records[id][3]
	return AABB(records[id][1], Vector3.ZERO).grow(minf(_SURROUNDINGS, meshes / 2.0) if meshes > 0.0 else _SURROUNDINGS)


func survey() -> void:
	var inwards := _terrain.global_transform.affine_inverse()
	var has_scatter := not _terrain._scatters().is_empty()
	var voxels: Dictionary[int, Vector3i] = {}
	records = {}
	has_arrival = false
	wanted = 0
	reach = 0.0
	for node in _nodes():
		var ranges := _ranges_of(node)
		var pose := inwards * node.global_transform
		var id := node.get_instance_id()
		records[id] = [id, pose.origin, -pose.basis.z, ranges.x, ranges.y, ranges.z, ranges.w if has_scatter else 0.0]
		voxels[id] = Vector3i(pose.origin.floor()) + _terrain.origin
		if not _last_voxels.has(id) or Vector3(voxels[id] - _last_voxels[id]).length() > _JUMP:
			arriving[id] = true
			has_arrival = true
		wanted |= wanted_by(id)
		reach = maxf(reach, maxf(ranges.x, ranges.y))
		detail = ranges.x if ranges.y > 0.0 else detail
	_last_voxels = voxels
	for id: int in arriving.keys():
		if not records.has(id):
			arriving.erase(id)
	may_collide = records.is_empty() or wanted & COLLIDERS != 0


func _nodes() -> Array[Node3D]:
	var nodes: Array[Node3D] = []
	if not Engine.is_editor_hint():
		nodes = _viewers()
	if nodes.is_empty() and camera_of(_terrain):
		nodes.append(camera_of(_terrain))
	return nodes


func _viewers() -> Array[Node3D]:
	var nodes: Array[Node3D] = []
	for node in _terrain.get_tree().get_nodes_in_group(KarstViewer.GROUP):
		if node is KarstViewer and (node as KarstViewer).get_world_3d() == _terrain.get_world_3d():
			nodes.append(node)
	return nodes


func _ranges_of(node: Node3D) -> Vector4:
	if node is KarstViewer:
		return (node as KarstViewer)._ranges()
	# The editor's camera sees as far as the scene's first viewer, and nothing there collides.
	if Engine.is_editor_hint():
		var seeing := _viewers().filter(func(viewer: KarstViewer) -> bool: return viewer.view_distance > 0.0)
		return (_ranges_of(seeing[0]) if seeing else _defaults) * Vector4(1, 1, 0, 1)
	return _defaults


# An exported game has no EditorInterface, so no script of the game may name that.
static func camera_of(node: Node) -> Camera3D:
	if not Engine.is_editor_hint():
		return node.get_viewport().get_camera_3d()
	var viewport: Viewport = Engine.get_singleton(&"EditorInterface").call(&"get_editor_viewport_3d", 0)
	return viewport.get_camera_3d()
