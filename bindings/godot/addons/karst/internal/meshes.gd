@tool
extends RefCounted
# A terrain's chunks and LOD nodes in RenderingServer. They are no nodes, which would cost far more.

const Looks := preload("looks.gd")


# A chunk or a node. Its key is its lowest chunk, with its level as w.
class Piece:
	var key: Vector4i
	var mesh: RID
	var boxes: RID
	var instances: Array[RID] = []
	# For each surface, its slot among the looks.
	var slots := PackedInt32Array()

	func free_all() -> void:
		for rid: RID in instances + [mesh, boxes]:
			if rid.is_valid():
				RenderingServer.free_rid(rid)


var _looks: Looks
var _shown: Dictionary[Vector4i, Piece] = {}
var _prepared: Array[Piece] = []
var _hidden: Array[Piece] = []
var _cube := BoxMesh.new()
var _scenario: RID
var _to_scene := Transform3D.IDENTITY
var _origin := Vector3i.ZERO
var _is_visible := true
var _layers := 1


func _init(looks: Looks) -> void:
	_looks = looks


func _notification(what: int) -> void:
	# No method of this object can be called any more.
	if what == NOTIFICATION_PREDELETE:
		for piece: Piece in _shown.values() + _prepared + _hidden:
			piece.free_all()


func clear() -> void:
	for piece: Piece in _live() + _hidden:
		piece.free_all()
	_shown.clear()
	_prepared.clear()
	_hidden.clear()


func count() -> int:
	return _shown.size()


func enter(scenario: RID) -> void:
	_scenario = scenario
	for instance in _instances():
		RenderingServer.instance_set_scenario(instance, scenario)


func place(to_scene: Transform3D, origin: Vector3i) -> void:
	_to_scene = to_scene
	_origin = origin
	for piece in _live():
		for instance in piece.instances:
			RenderingServer.instance_set_transform(instance, _transform_of(piece))


func set_visible(is_visible: bool) -> void:
	_is_visible = is_visible
	for piece: Piece in _shown.values():
		_show(piece, is_visible)


func set_layers(layers: int) -> void:
	_layers = layers
	for instance in _instances():
		RenderingServer.instance_set_layer_mask(instance, layers)


func assign_materials() -> void:
	for piece in _live():
		for surface in piece.slots.size():
			RenderingServer.mesh_surface_set_material(piece.mesh, surface, _looks.material_for(piece.slots[surface]))
	_cube.material = _looks.resource_for(Looks.FAR_BOXES)


# Uploads it, to be shown by the next commit. One with nothing in it takes the old one away.
func prepare(item: Dictionary) -> void:
	var chunk: Vector3i = item["chunk"]
	var piece := Piece.new()
	piece.key = Vector4i(chunk.x, chunk.y, chunk.z, item["level"])
	var surfaces: Array[Dictionary] = []
	for surface: Dictionary in item["surfaces"]:
		piece.slots.append(surface.get("part", Looks.HORIZON))
		surface["material"] = _looks.material_for(piece.slots[-1])
		surfaces.append(surface)
	if surfaces:
		piece.mesh = RenderingServer.mesh_create_from_surfaces(surfaces)
		_add_instance(piece, piece.mesh)
	var boxes: PackedFloat32Array = item.get("boxes", PackedFloat32Array())
	if boxes:
		_add_boxes(piece, boxes)
	if piece.key.w > 0 and piece.instances:
		_looks.set_parameter(&"karst_canopy_range", item["canopy_range"])
	_prepared.append(piece)


func recolor(chunk: Vector3i, attributes: Array) -> void:
	var piece: Piece = _shown.get(Vector4i(chunk.x, chunk.y, chunk.z, 0))
	for surface in attributes.size() if piece else 0:
		RenderingServer.mesh_surface_update_attribute_region(piece.mesh, surface, 0, attributes[surface])


# Gives the chunks that have changed.
func commit() -> Array[Vector3i]:
	var chunks: Array[Vector3i] = []
	for piece in _prepared:
		var old: Piece = _shown.get(piece.key)
		if old:
			_show(old, false)
			_hidden.append(old)
		if piece.instances:
			_show(piece, _is_visible)
			_shown[piece.key] = piece
		else:
			_shown.erase(piece.key)
		if piece.key.w == 0:
			chunks.append(Vector3i(piece.key.x, piece.key.y, piece.key.z))
	_prepared.clear()
	return chunks


# A few go however late it is, or they would pile up while land comes.
func free_some(deadline: int) -> void:
	var least := 2 + (_hidden.size() >> 5)
	while _hidden and (least > 0 or Time.get_ticks_usec() < deadline):
		least -= 1
		var piece: Piece = _hidden.pop_back()
		piece.free_all()


func _add_boxes(piece: Piece, boxes: PackedFloat32Array) -> void:
	const NUMBERS_SHIFT := 4
	if _cube.material == null:
		_cube.material = _looks.resource_for(Looks.FAR_BOXES)
	piece.boxes = RenderingServer.multimesh_create()
	RenderingServer.multimesh_allocate_data(piece.boxes, boxes.size() >> NUMBERS_SHIFT, RenderingServer.MULTIMESH_TRANSFORM_3D, true)
	RenderingServer.multimesh_set_custom_aabb(piece.boxes, AABB(Vector3.ZERO, Vector3.ONE * (32 << piece.key.w)).grow(16.0))
	RenderingServer.multimesh_set_mesh(piece.boxes, _cube.get_rid())
	RenderingServer.multimesh_set_buffer(piece.boxes, boxes)
	_add_instance(piece, piece.boxes)


func _add_instance(piece: Piece, base: RID) -> void:
	var instance := RenderingServer.instance_create()
	RenderingServer.instance_set_visible(instance, false)
	RenderingServer.instance_set_base(instance, base)
	RenderingServer.instance_set_layer_mask(instance, _layers)
	RenderingServer.instance_set_transform(instance, _transform_of(piece))
	RenderingServer.instance_set_scenario(instance, _scenario)
	piece.instances.append(instance)


func _transform_of(piece: Piece) -> Transform3D:
	return _to_scene.translated_local(Vector3(Vector3i(piece.key.x, piece.key.y, piece.key.z) * 32 - _origin))


func _show(piece: Piece, is_visible: bool) -> void:
	for instance in piece.instances:
		RenderingServer.instance_set_visible(instance, is_visible)


func _live() -> Array[Piece]:
	var pieces := _prepared.duplicate()
	pieces.append_array(_shown.values())
	return pieces


func _instances() -> Array[RID]:
	var all: Array[RID] = []
	for piece in _live():
		all.append_array(piece.instances)
	return all
