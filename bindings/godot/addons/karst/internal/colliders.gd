@tool
extends RefCounted
# A terrain's static bodies in PhysicsServer3D, and the same faces for navigation meshes.


class Piece:
	var chunk: Vector3i
	var body: RID
	var shape: RID
	var faces: PackedVector3Array

	func free_all() -> void:
		PhysicsServer3D.free_rid(body)
		PhysicsServer3D.free_rid(shape)


var _terrain: Node3D
var _pieces: Dictionary[int, Piece] = {}
var _space: RID
var _parser: RID
var _to_scene := Transform3D.IDENTITY
var _origin := Vector3i.ZERO
var _layer := 1


func _init(terrain: Node3D) -> void:
	_terrain = terrain
	_parser = NavigationServer3D.source_geometry_parser_create()
	NavigationServer3D.source_geometry_parser_set_callback(_parser, _parse_for_navigation)


func _notification(what: int) -> void:
	# No method of this object can be called any more.
	if what == NOTIFICATION_PREDELETE:
		NavigationServer3D.free_rid(_parser)
		for piece: Piece in _pieces.values():
			piece.free_all()


func clear() -> void:
	for piece: Piece in _pieces.values():
		piece.free_all()
	_pieces.clear()


func count() -> int:
	return _pieces.size()


func enter(space: RID) -> void:
	_space = space
	for piece: Piece in _pieces.values():
		PhysicsServer3D.body_set_space(piece.body, space)


func place(to_scene: Transform3D, origin: Vector3i) -> void:
	_to_scene = to_scene
	_origin = origin
	for piece: Piece in _pieces.values():
		PhysicsServer3D.body_set_state(piece.body, PhysicsServer3D.BODY_STATE_TRANSFORM, _transform_of(piece))


func set_layer(layer: int) -> void:
	_layer = layer
	for piece: Piece in _pieces.values():
		PhysicsServer3D.body_set_collision_layer(piece.body, layer)


# One with no faces has gone.
func take(item: Dictionary) -> void:
	var number: int = item["number"]
	if not item.has("faces"):
		_pieces[number].free_all()
		_pieces.erase(number)
		return
	var piece := Piece.new()
	piece.chunk = item["chunk"]
	piece.faces = item["faces"]
	piece.shape = PhysicsServer3D.concave_polygon_shape_create()
	PhysicsServer3D.shape_set_data(piece.shape, {"faces": piece.faces, "backface_collision": false})
	piece.body = PhysicsServer3D.body_create()
	PhysicsServer3D.body_set_mode(piece.body, PhysicsServer3D.BODY_MODE_STATIC)
	PhysicsServer3D.body_attach_object_instance_id(piece.body, _terrain.get_instance_id())
	PhysicsServer3D.body_set_collision_layer(piece.body, _layer)
	PhysicsServer3D.body_set_collision_mask(piece.body, 0)
	PhysicsServer3D.body_add_shape(piece.body, piece.shape)
	PhysicsServer3D.body_set_state(piece.body, PhysicsServer3D.BODY_STATE_TRANSFORM, _transform_of(piece))
	PhysicsServer3D.body_set_space(piece.body, _space)
	_pieces[number] = piece


func _transform_of(piece: Piece) -> Transform3D:
	return _to_scene.translated_local(Vector3(piece.chunk * 32 - _origin))


func _parse_for_navigation(mesh: NavigationMesh, geometry: NavigationMeshSourceGeometryData3D, node: Node) -> void:
	var only_colliders := mesh.geometry_parsed_geometry_type == NavigationMesh.PARSED_GEOMETRY_STATIC_COLLIDERS
	if node != _terrain or (only_colliders and mesh.geometry_collision_mask & _layer == 0):
		return
	for piece: Piece in _pieces.values():
		geometry.add_faces(piece.faces, _transform_of(piece))
