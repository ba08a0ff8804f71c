@tool
@icon("icons/tools.svg")
class_name KarstTools
extends RefCounted
## Karst's meshers and importers, which need no world.
##
## Arrays of voxels run x fastest, then z, then y. A call that fails pushes an error.

const _Bridge := preload("internal/bridge.gd")
const _WorldFiles := preload("internal/world_files.gd")


## Marching cubes round all that is above [param level]. Gives the arrays for
## [method ArrayMesh.add_surface_from_arrays]. With a [param margin] of 1, the outer layer is the
## neighbours', and their meshes meet.
static func mesh_smooth(densities: PackedFloat32Array, size: Vector3i, level := 0.0, margin := 0) -> Array:
	return _arrays_of(_Bridge.new().ask("mesh_smooth", [densities, size, margin, level], {}))


## The same for cubes, with their faces merged. A voxel of 0 is air. The x of each vertex's UV is
## its voxel's value.
static func mesh_blocks(voxels: PackedByteArray, size: Vector3i, margin := 0) -> Array:
	var surface: Dictionary = _Bridge.new().ask("mesh_blocks", [voxels, size, margin], {})
	var arrays := _arrays_of(surface)
	if not arrays.is_empty():
		arrays[Mesh.ARRAY_TEX_UV] = surface["labels"]
	return arrays


## Makes a saved world of a model, or a saved world or a recipe of a heightmap or a cave survey, as
## [code]karst import[/code] does. It never overwrites a file. Gives [code]{"notes": text}[/code] or
## [code]{"error": text}[/code]. The option [code]progress[/code] is as [member KarstWorld.progress].
static func import_world(path: String, output: String, options := {}) -> Dictionary:
	var bridge := _Bridge.new()
	var files := _WorldFiles.new()
	var known := ["seed", "recipe", "blocks", "at", "smooth", "big_endian", "width", "depth", "encoding",
			"spacing", "height", "exaggerate", "clearance_width", "clearance_height", "progress"]
	if not bridge.has_only(options, known):
		return {"error": bridge.error}
	var plain := options.duplicate()
	for key: String in ["recipe", "blocks"]:
		if plain.get(key) is String:
			plain[key] = files.on_disk(plain[key])
	var notes: Variant = bridge.ask("import", [files.on_disk(path), ProjectSettings.globalize_path(output), plain])
	return {"notes": notes} if notes != null else {"error": bridge.error}


static func _arrays_of(surface: Dictionary) -> Array:
	var arrays := []
	if not surface.is_empty():
		arrays.resize(Mesh.ARRAY_MAX)
		arrays[Mesh.ARRAY_VERTEX] = surface["positions"]
		arrays[Mesh.ARRAY_NORMAL] = surface["normals"]
		arrays[Mesh.ARRAY_INDEX] = surface["indices"]
	return arrays
