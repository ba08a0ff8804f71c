@tool
extends RefCounted
# Keeps bodies where they are while the ground there has not come, and wakes those whose ground changes.

# Voxels each way from a body's origin that must have colliders.
const _MARGIN := Vector3i(3, 3, 3)
# So much more is watched, so that a moving body finds the answer waiting.
const _LOOK_AHEAD := Vector3i(12, 12, 12)
# Metres that a character may move by itself in one step, whatever its velocity says.
const _LONGEST_STEP := 1.0
const _LONGEST_FALL := 8.0

var _terrain: KarstTerrain
var _tree: SceneTree
var _rigid: Dictionary[RigidBody3D, bool] = {}
# Each one's place after the last step.
var _characters: Dictionary[CharacterBody3D, Vector3] = {}
# The linear and angular velocities that each is to go on with.
var _held: Dictionary[RigidBody3D, PackedVector3Array] = {}
var _changed: Dictionary[Vector3i, bool] = {}
# In this step: whether each range of chunks is ready, by its first chunk and its extent.
var _known: Dictionary[Vector4i, bool] = {}


func _init(terrain: KarstTerrain) -> void:
	_terrain = terrain


func start() -> void:
	_tree = _terrain.get_tree()
	_tree.node_added.connect(_add)
	_tree.node_removed.connect(_remove)
	for node in _tree.root.find_children("*", "PhysicsBody3D", true, false):
		if node.is_inside_tree():
			_add(node)


func stop() -> void:
	if _tree == null:
		return
	_tree.node_added.disconnect(_add)
	_tree.node_removed.disconnect(_remove)
	_tree = null
	for body: RigidBody3D in _held.keys():
		_release(body)
	_rigid.clear()
	_characters.clear()


func note_change(chunk: Vector3i) -> void:
	_changed[chunk] = true


# After scripts have moved their characters, and before the physics steps.
func advance(holds: bool, seconds: float) -> void:
	_known.clear()
	var inwards := _terrain.global_transform.affine_inverse()
	for body in _rigid:
		if body.sleeping and _changed and _is_by_change(inwards * body.global_position):
			body.sleeping = false
		if (body.sleeping or body.freeze) and not _held.has(body):
			continue
		var next := body.global_position + body.linear_velocity * seconds
		if not holds or body.freeze or _may_be_at(body, inwards * next):
			_release(body)
		else:
			_hold(body)
	_changed.clear()
	for body in _characters:
		if holds and not _may_be_at(body, inwards * body.global_position):
			if _is_own_step(body, body.global_position - _characters[body], seconds):
				body.global_position = _characters[body]
			body.velocity = Vector3.ZERO
		_characters[body] = body.global_position


func shift(nodes: Array[Node], motion: Vector3) -> void:
	for node in nodes:
		var moved := node as Node3D
		if moved == null or moved.get_world_3d() != _terrain.get_world_3d() or _has_shifted_parent(moved):
			continue
		# A kinematic body would seem to sweep the whole way, and fling what it touches.
		var character := moved as CharacterBody3D
		if character:
			PhysicsServer3D.body_set_mode(character.get_rid(), PhysicsServer3D.BODY_MODE_STATIC)
		moved.global_position += motion
		moved.force_update_transform()
		moved.reset_physics_interpolation()
		if character:
			PhysicsServer3D.body_set_mode(character.get_rid(), PhysicsServer3D.BODY_MODE_KINEMATIC)
	for body in _characters:
		_characters[body] = body.global_position


static func _has_shifted_parent(node: Node3D) -> bool:
	var parent := node.get_parent_node_3d()
	return parent != null and (parent.is_in_group(KarstTerrain.SHIFTED_GROUP) or _has_shifted_parent(parent))


func _add(node: Node) -> void:
	if node is RigidBody3D:
		_rigid[node as RigidBody3D] = true
	elif node is CharacterBody3D:
		_characters[node as CharacterBody3D] = (node as CharacterBody3D).global_position


func _remove(node: Node) -> void:
	if node is RigidBody3D:
		_release(node)
		_rigid.erase(node)
	elif node is CharacterBody3D:
		_characters.erase(node)


# Only such a move is taken back, so a script may still put a character anywhere.
static func _is_own_step(body: CharacterBody3D, motion: Vector3, seconds: float) -> bool:
	var is_fall := motion.normalized().dot(body.up_direction) < -0.99
	return motion.length() <= maxf(body.get_real_velocity().length() * seconds * 1.5, _LONGEST_FALL if is_fall else _LONGEST_STEP)


func _hold(body: RigidBody3D) -> void:
	var rid := body.get_rid()
	# The server's and not the node's, which know nothing of an impulse until the next step.
	var linear: Vector3 = PhysicsServer3D.body_get_state(rid, PhysicsServer3D.BODY_STATE_LINEAR_VELOCITY)
	var angular: Vector3 = PhysicsServer3D.body_get_state(rid, PhysicsServer3D.BODY_STATE_ANGULAR_VELOCITY)
	if not _held.has(body) or linear or angular:
		_held[body] = PackedVector3Array([linear, angular])
	# In each step, since a change to the node may have made it rigid again.
	PhysicsServer3D.body_set_mode(rid, PhysicsServer3D.BODY_MODE_STATIC)


func _release(body: RigidBody3D) -> void:
	if not _held.has(body):
		return
	if not body.freeze:
		var mode := PhysicsServer3D.BODY_MODE_RIGID_LINEAR if body.lock_rotation else PhysicsServer3D.BODY_MODE_RIGID
		PhysicsServer3D.body_set_mode(body.get_rid(), mode)
		body.linear_velocity = _held[body][0]
		body.angular_velocity = _held[body][1]
	_held.erase(body)


# `point` is in the terrain's space.
func _may_be_at(body: PhysicsBody3D, point: Vector3) -> bool:
	if body.collision_mask & _terrain.collision_layer == 0 or body.get_world_3d() != _terrain.get_world_3d():
		return true
	var stream := _terrain._stream
	if stream == null:
		return false
	var voxel := Vector3i(point.floor()) + _terrain.origin
	var first := _chunk_of(voxel - _MARGIN - Vector3i.ONE)
	var extent := _chunk_of(voxel + _MARGIN) - first
	var key := Vector4i(first.x, first.y, first.z, extent.x + 2 * extent.y + 4 * extent.z)
	if not _known.has(key):
		_known[key] = stream.has_ground(voxel - _LOOK_AHEAD, voxel + _LOOK_AHEAD) or stream.has_ground(voxel - _MARGIN, voxel + _MARGIN)
	return _known[key]


func _is_by_change(point: Vector3) -> bool:
	var voxel := Vector3i(point.floor()) + _terrain.origin
	for corner in 8:
		var way := Vector3i(corner & 1, corner >> 1 & 1, corner >> 2) * 2 - Vector3i.ONE
		if _changed.has(_chunk_of(voxel + way * _MARGIN)):
			return true
	return false


static func _chunk_of(voxel: Vector3i) -> Vector3i:
	return Vector3i(voxel.x >> 5, voxel.y >> 5, voxel.z >> 5)
