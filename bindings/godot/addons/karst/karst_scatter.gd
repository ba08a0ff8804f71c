@tool
@icon("icons/scatter.svg")
class_name KarstScatter
extends Node3D
## Plants your own scenes or mesh wherever one of the recipe's scatters grows.
##
## Make it a child of a [KarstTerrain], and leave it unmoved. With [code]voxels = false[/code] in the
## recipe's scatter, Karst draws nothing there itself. What is planted goes when its ground is dug
## away, or when no viewer is within [member KarstViewer.scatter_distance].

## A scene has been planted. [param instance] has its [code]position[/code], [code]yaw[/code],
## [code]length[/code], [code]radius[/code], [code]prefab[/code], [code]hangs[/code], and a number,
## [code]random[/code], that is the same every time.
signal planted(node: Node3D, instance: Dictionary)

const _BUDGET_USEC := 500

## The [code]name[/code] of the recipe's scatter.
@export var scatter := "":
	set(value):
		scatter = value
		_clear()
## One of these stands at each place, always the same one. Their roots must be [Node3D].
@export var scenes: Array[PackedScene] = []:
	set(value):
		scenes = value
		_clear()
## It is drawn at each place, by a [MultiMesh] for each chunk. That suits grass and pebbles.
@export var mesh: Mesh:
	set(value):
		mesh = value
		_clear()
## Whether each is scaled by its length in the recipe. Make your model 1 m tall for that.
@export var scales_with_length := false:
	set(value):
		scales_with_length = value
		_clear()

var _holders: Dictionary[Vector3i, Node3D] = {}
# For each chunk, its scenes by their places.
var _nodes: Dictionary[Vector3i, Dictionary] = {}
var _stale: Dictionary[Vector3i, bool] = {}
var _is_all_stale := true


func _process(_delta: float) -> void:
	var terrain := get_parent() as KarstTerrain
	if terrain == null or terrain._stream == null:
		return
	var plantings := terrain._stream.plantings
	if _is_all_stale:
		_is_all_stale = false
		for chunk in plantings:
			_stale[chunk] = true
	var deadline := Time.get_ticks_usec() + _BUDGET_USEC
	for chunk: Vector3i in _stale.keys():
		var scatters: Dictionary = plantings.get(chunk, {})
		if _plant(chunk, scatters.get(scatter, []), terrain.origin, deadline):
			_stale.erase(chunk)
		if Time.get_ticks_usec() > deadline:
			break


func _get_configuration_warnings() -> PackedStringArray:
	return [] if get_parent() is KarstTerrain else ["It plants nothing, unless it is a child of a KarstTerrain."]


func _note_change(chunk: Vector3i) -> void:
	_stale[chunk] = true


func _clear() -> void:
	for holder: Node3D in _holders.values():
		holder.queue_free()
	_holders.clear()
	_nodes.clear()
	_is_all_stale = true


func _place(origin: Vector3i) -> void:
	for chunk in _holders:
		_holders[chunk].position = Vector3(chunk * 32 - origin)


# Returns whether it has finished.
func _plant(chunk: Vector3i, instances: Array, origin: Vector3i, deadline: int) -> bool:
	if instances.is_empty():
		if _holders.has(chunk):
			_holders[chunk].queue_free()
		_holders.erase(chunk)
		_nodes.erase(chunk)
		return true
	if not _holders.has(chunk):
		_holders[chunk] = MultiMeshInstance3D.new() if mesh else Node3D.new()
		_holders[chunk].position = Vector3(chunk * 32 - origin)
		_nodes[chunk] = {}
		add_child(_holders[chunk])
	if not _plant_scenes(chunk, instances, deadline):
		return false
	if mesh:
		(_holders[chunk] as MultiMeshInstance3D).multimesh = _multimesh_of(instances)
	return true


func _plant_scenes(chunk: Vector3i, instances: Array, deadline: int) -> bool:
	var standing := _nodes[chunk]
	var gone := standing.duplicate()
	for instance: Dictionary in instances if scenes else []:
		var place: Vector3 = instance["position"]
		var scene := scenes[instance["random"] % scenes.size()]
		if gone.erase(place) or scene == null:
			continue
		var made := scene.instantiate()
		standing[place] = made
		if made is Node3D:
			(made as Node3D).transform = _transform_of(instance)
			planted.emit.call_deferred(made, instance)
		_holders[chunk].add_child(made)
		if Time.get_ticks_usec() > deadline:
			return false
	for place: Vector3 in gone:
		standing.erase(place)
		# The game may have freed it, as when a tree is felled.
		if is_instance_valid(gone[place]):
			(gone[place] as Node).queue_free()
	return true


func _multimesh_of(instances: Array) -> MultiMesh:
	var many := MultiMesh.new()
	many.transform_format = MultiMesh.TRANSFORM_3D
	many.mesh = mesh
	many.instance_count = instances.size()
	for i in instances.size():
		many.set_instance_transform(i, _transform_of(instances[i]))
	return many


func _transform_of(instance: Dictionary) -> Transform3D:
	var turn := Basis(Vector3.UP, -deg_to_rad(instance["yaw"]))
	if instance["hangs"]:
		turn *= Basis(Vector3.RIGHT, PI)
	return Transform3D(turn * instance["length"] if scales_with_length else turn, instance["position"])
