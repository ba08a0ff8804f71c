@tool
@icon("icons/world.svg")
class_name KarstWorld
extends RefCounted
## The voxels of a Karst world: to read, edit, question and save.
##
## A [KarstTerrain] has one as its [member KarstTerrain.voxels]. One of your own needs no scene.
## [codeblock]
## var world := KarstWorld.new()
## if world.open("overworld", 7):
##     world.fill(Vector3i(0, 40, 0), Vector3i(9, 40, 9), "stone")
## [/codeblock]
## A voxel is a metre. A [Vector3i] names a voxel of the world, and a box is two of those, both
## included. A [Vector3] is a point, measured from [member origin]. Arrays of voxels run x fastest,
## then z, then y. A material is its name or its number.
## [br][br]
## A call that fails changes nothing, pushes an error, keeps it in [member error], and gives 0,
## [code]false[/code] or an empty value. Any thread may call; calls take turns.

## A call has changed voxels.
signal edited
# That was by bytes from elsewhere, which take_edits does not give.
signal _edited_unrecorded

enum Tool {
	BLOCKS, ## Every voxel becomes the material.
	DIG, ## It leaves air, or under a sea its water.
	ADD, ## Only what is not solid becomes the material.
	SMOOTH, ## Evens smooth rock out.
	FLATTEN, ## Moves smooth rock towards a plane.
	PAINT, ## Changes the material, and moves no surface.
	STAIN, ## Colours what is there.
	BLAST, ## Digs a ragged crater, and leaves soot.
}
## How a material is drawn.
enum Part { UNSEEN = -1, SOLID, CUTOUT, GLASS, LIQUID, PLANT, SMOOTH }
enum Facing { TOP, SIDE, BOTTOM }
## Flags for [method move_body].
enum Move { SPRINT = 1, JUMP = 2, DESCEND = 4 }

## The number of air.
const AIR := 0
## In place of a material, it makes [method write] leave a voxel alone.
const KEEP := -1

const _Bridge := preload("internal/bridge.gd")
const _WorldFiles := preload("internal/world_files.gd")
const _READ_ONLY := 2
const _RECORD_EDITS := 8

## The voxel at whose lowest corner points are zero. A terrain sets its own world's.
var origin: Vector3i:
	get:
		return _bridge.origin
	set(value):
		_bridge.origin = value
## The file, line, cause and remedy of the last call's failure. It is empty after a success.
var error: String:
	get:
		return _bridge.error
## Workers for the next [method open]; 0 is one for each core.
var threads := 0
## Whether the next [method open] refuses edits. Another program may then be playing the file.
var read_only := false
## If it is set, a long call tells it now and then of its task, a [String], and of the part done,
## from 0 to 1. It may return [code]true[/code] to cancel that call, which then fails. It runs on the
## caller's thread, and cannot call Karst.
var progress: Callable:
	set(value):
		progress = value
		_bridge.ask("set_progress", [value] if value.is_valid() else [null])

var _files := _WorldFiles.new()
var _bridge := _Bridge.new()
var _is_open := false
var _is_terrains := false
# Whether a saved world is to be opened as a temporary copy, wherever it lies.
var _opens_copy := false


func _notification(what: int) -> void:
	# The file must be closed before its temporary folder goes.
	if what == NOTIFICATION_PREDELETE and _is_open and not _bridge.attempt("close"):
		push_error("Karst: " + _bridge.error)


## Opens a preset such as [code]"overworld"[/code], a recipe ([code].toml[/code]) or a saved world
## ([code].karst[/code]). A [param world_seed] of 0 leaves the recipe's own.
## [br][br]
## A saved world outside [code]res://[/code] keeps your edits. Anything else is thrown away, unless
## you give a [param save_file]: that is made from [param source] the first time, and opened from
## then on. A world that is open is closed first.
func open(source: String, world_seed := 0, save_file := "") -> bool:
	if _is_terrains:
		_bridge.fail("a terrain opens its own world\n  fix: set the terrain's world, seed or save_file")
		return false
	if not _open(source, world_seed, save_file):
		_bridge.fail(error)
	return _is_open


## Saves a saved world, and frees any. Dropping the last reference does the same.
func close() -> bool:
	_is_open = false
	return _bridge.ask("close", [], false)


func is_open() -> bool:
	return _is_open


## Returns once every edit is on the disk. Without it, edits are saved within a second.
func save() -> bool:
	return _bridge.ask("save", [], false)


## Writes a copy of the world, with its edits, to a new [code].karst[/code] file.
func save_as(path: String) -> bool:
	return _bridge.ask("run", [_saving_as(path)]) != null


## Gives what the user should know, such as a field that the recipe never uses.
func take_warnings() -> PackedStringArray:
	return _bridge.ask("warnings", [], [])


## Runs a line of the console's language, such as [code]"count 0 0 0 9 9 9"[/code]. Its numbers
## ignore [member origin]. After a failure the answer has only [code]"error"[/code].
func run(command: String) -> Dictionary:
	var line: Variant = _bridge.ask("run", [command])
	if line == null:
		return {"error": error}
	var answer: Dictionary = JSON.parse_string(line) if line != "" else {}
	if answer.has("changed"):
		edited.emit()
	return answer


#region Materials

func get_material_count() -> int:
	return _bridge.ask("material_count", [], 0)


## Gives the material's number, or -1. One of the catalog comes when it is first named.
func find_material(name: String) -> int:
	return _bridge.ask("find_material", [name], -1)


## Gives its [code]id[/code], [code]name[/code], [code]part[/code], [code]colors[/code] for each
## [enum Facing], [code]emit[/code] as levels from 0 to 31, [code]gloss[/code] and [code]glow[/code].
func describe_material(material: Variant) -> Dictionary:
	var found: Dictionary = _bridge.ask("describe", [material], {})
	if not found.is_empty():
		var bytes: PackedByteArray = found["colors"]
		var colors := PackedColorArray()
		for i in range(0, bytes.size(), 3):
			colors.append(Color8(bytes[i], bytes[i + 1], bytes[i + 2]))
		found["colors"] = colors
	return found


## A picture that tiles, and covers 1 m of a block or 4 m of smooth rock.
func get_material_image(material: Variant, facing := Facing.SIDE, size := 16) -> Image:
	return _image_of(_bridge.ask("texture", [material, facing, size], {}))

#endregion
#region Reading

## Gives the name of the voxel's material.
func get_voxel(voxel: Vector3i) -> String:
	return _bridge.ask("voxel", [voxel], "")


## Gives the levels of red, green, blue and sky, each from 0 to 31.
func get_light(voxel: Vector3i) -> Vector4i:
	var levels := read_light(voxel, voxel)
	return Vector4i(levels[0], levels[1], levels[2], levels[3]) if levels else Vector4i.ZERO


## Gives each voxel's material, for a box of up to 2^27.
func read_materials(from: Vector3i, to: Vector3i) -> PackedInt32Array:
	return _bridge.ask("read_materials", [from, to], [])


## Gives the metres by which each voxel's centre is inside smooth rock, up to about 2 either way.
func read_densities(from: Vector3i, to: Vector3i) -> PackedFloat32Array:
	return _bridge.ask("read_densities", [from, to], [])


## Gives four bytes for each voxel: sRGB and then 255, or zeros if it is clean.
func read_stains(from: Vector3i, to: Vector3i) -> PackedByteArray:
	return _bridge.ask("read_stains", [from, to], [])


## Gives four bytes for each voxel, as [method get_light] does.
func read_light(from: Vector3i, to: Vector3i) -> PackedByteArray:
	return _bridge.ask("read_light", [from, to], [])

#endregion
#region Editing

## This and the edits after it are each one step to undo, and give how many voxels changed.
func set_voxel(voxel: Vector3i, material: Variant) -> int:
	return fill(voxel, voxel, material)


func fill(from: Vector3i, to: Vector3i, material: Variant) -> int:
	return _edit("fill", [from, to, material])


func fill_sphere(centre: Vector3, radius: float, material: Variant) -> int:
	return _edit("sphere", [centre, radius, material])


## One dab of one of the game's tools. [param options] may have [code]material[/code],
## [code]boxy[/code] for a cube in place of a ball, [code]color[/code] or [code]wash[/code] for
## staining, and [code]plane_point[/code] and [code]plane_normal[/code] for flattening.
func use_brush(tool: Tool, centre: Vector3, radius: float, options := {}) -> int:
	var known := ["material", "boxy", "color", "wash", "plane_point", "plane_normal"]
	if not _bridge.has_only(options, known):
		return 0
	var color: Color = options.get("color", Color.BLACK)
	return _edit("brush", [
		tool,
		(1 if options.get("boxy") else 0) | (2 if options.get("wash") else 0),
		centre,
		radius,
		options.get("material", AIR),
		color.to_argb32(),
		options.get("plane_point", centre),
		options.get("plane_normal", Vector3.UP),
	])


## Gives each voxel of the box its material, or [constant KEEP]. [param densities] then places the
## surface of smooth rock exactly.
func write(from: Vector3i, to: Vector3i, materials: PackedInt32Array, densities := PackedFloat32Array()) -> int:
	return _edit("write", [from, to, materials, densities])


## Puts a [code].vox[/code], [code].schem[/code], [code].schematic[/code], [code].litematic[/code]
## or [code].mts[/code] file's lowest corner there.
func paste(path: String, corner: Vector3i) -> int:
	var files := _WorldFiles.new()
	return _edit("paste", [files.on_disk(path), corner])


## The edits from here to [method end_stroke] make one step to undo.
func begin_stroke() -> void:
	_bridge.ask("begin_stroke")


func end_stroke() -> void:
	_bridge.ask("end_stroke")


func undo() -> int:
	return _edit("undo")


func redo() -> int:
	return _edit("redo")


## Lets liquids flow. A terrain does this itself; see [member KarstTerrain.liquids_flow].
func tick(seconds: float) -> void:
	_bridge.ask("tick", [seconds])

#endregion
#region Edits as bytes

## Gives what this copy's own edits and liquids have changed since the last call. Call it until
## the result is empty. [KarstSynchronizer] does all of this for Godot's multiplayer.
func take_edits() -> PackedByteArray:
	return _bridge.ask("take_edits", [], [])


## Applies another copy's [method take_edits], whole or not at all.
func apply_edits(bytes: PackedByteArray) -> int:
	return _edit_unrecorded("apply_edits", bytes)


## Gives every edit that the world has, for a copy that joins late.
func take_snapshot() -> PackedByteArray:
	return _bridge.ask("snapshot", [], [])


## Takes a snapshot in place of all this copy's own edits.
func load_snapshot(bytes: PackedByteArray) -> int:
	return _edit_unrecorded("load_snapshot", bytes)

#endregion
#region Questions for the recipe

## The height of the ground as it was generated, or NAN. This loads no chunk.
func get_height(x: float, z: float) -> float:
	var heights: PackedFloat32Array = get_columns([Vector2(x, z)]).get("heights", [NAN])
	return heights[0]


## For each x and z, gives packed arrays: [code]heights[/code] and [code]waters[/code], which are
## NAN where there is none, [code]materials[/code], and [code]biomes[/code], which may be -1.
func get_columns(places: PackedVector2Array) -> Dictionary:
	return _bridge.ask("columns", [places], {})


## The same for a grid, with x fastest.
func get_column_grid(first: Vector2, step: Vector2, size: Vector2i) -> Dictionary:
	var arguments := [Vector3(first.x, 0, first.y), Vector3(step.x, 0, step.y), Vector3i(size.x, 1, size.y)]
	return _bridge.ask("column_grid", arguments, {})


func get_biome_names() -> PackedStringArray:
	return _bridge.ask("biomes", [], [])


func get_field_names() -> PackedStringArray:
	return _bridge.ask("fields", [], [])


## The values of one of the recipe's fields.
func get_field(name: String, points: PackedVector3Array) -> PackedFloat64Array:
	return _bridge.ask("field_points", [name, points], [])


func get_field_grid(name: String, first: Vector3, step: Vector3, size: Vector3i) -> PackedFloat64Array:
	return _bridge.ask("field_grid", [name, first, step, size], [])


## The light and air at an hour from 0 to 24. Colours are linear, as [Vector3]: [code]direct[/code],
## [code]ambient[/code], [code]zenith[/code], [code]horizon[/code], [code]extinction[/code] and
## [code]sea[/code]. It also has [code]towards_sun[/code], [code]towards_light[/code],
## [code]clouds[/code] and [code]has_sky[/code].
func get_sky(hour: float) -> Dictionary:
	return _bridge.ask("sky", [hour], {})


## Where a player's feet start, and the way that they face.
func get_spawn() -> Transform3D:
	var spawn: Dictionary = _bridge.ask("spawn", [], {"feet": Vector3.ZERO, "yaw": 0.0})
	return Transform3D(Basis(Vector3.UP, -deg_to_rad(spawn["yaw"])), spawn["feet"])

#endregion
#region Rays and bodies

## The first solid along a ray, with no need of colliders: its [code]position[/code],
## [code]normal[/code], [code]distance[/code], [code]voxel[/code] and [code]material[/code]. It is
## empty if there is none.
func raycast(from: Vector3, direction: Vector3, reach := 100.0) -> Dictionary:
	return _placed(_bridge.ask("ray", [from, direction, reach], {}), from, direction)


## The same for a box that moves. The position is where its centre stops.
func sweep(centre: Vector3, size: Vector3, motion: Vector3) -> Dictionary:
	return _placed(_bridge.ask("sweep", [centre, size, motion], {}), centre, motion)


## Walks, swims or flies a body with Karst's own physics, which needs no colliders. Start
## [param body] as [code]{"feet": point}[/code], perhaps with [code]flying[/code],
## [code]width[/code] and [code]height[/code]. This updates it, and sets [code]grounded[/code] and
## [code]swimming[/code]. [param along] is x and z, and [param flags] are of [enum Move].
func move_body(body: Dictionary, along: Vector2, flags: int, seconds: float) -> bool:
	return _bridge.ask("move_body", [body, along, flags, seconds], false)

#endregion
#region Files and maps

## Writes a box as [code].glb[/code], [code].obj[/code], [code].stl[/code], [code].3mf[/code],
## [code].vox[/code] or [code].schem[/code], and gives its triangles or voxels. [param options] may have
## [code]bake_light[/code], and any other flag of [code]karst export[/code] by its name, such as
## [code]{"triangles": 5000, "surface": true}[/code].
func export_box(path: String, from: Vector3i, to: Vector3i, options := {}) -> int:
	var switches := ["bake_light", "local", "surface", "compress", "print", "cast", "liquids"]
	var numbers := ["tile", "simplify", "triangles", "fit", "nozzle"]
	if not _bridge.has_only(options, switches + numbers):
		return 0
	var flags := 0
	for bit in switches.size():
		flags |= 1 << bit if options.get(switches[bit]) else 0
	var values := numbers.map(func(key: String) -> Variant: return options.get(key, 0))
	return _bridge.ask("export", [ProjectSettings.globalize_path(path), from, to, flags] + values, 0)


## The box from above, with north up.
func draw_map(from: Vector3i, to: Vector3i, metres_a_pixel := 1) -> Image:
	return _image_of(_bridge.ask("map", [from, to, metres_a_pixel], {}))


## A cut through the box's middle, across an axis such as [constant Vector3.AXIS_Z].
func draw_slice(from: Vector3i, to: Vector3i, axis: int) -> Image:
	return _image_of(_bridge.ask("slice", [from, to, axis], {}))

#endregion


# As `open`, and pushes no error.
func _open(source: String, world_seed: int, save_file: String) -> bool:
	if _is_open:
		close()
	_files = _WorldFiles.new()
	var keeps := not save_file.is_empty()
	if keeps and not _WorldFiles.is_saved_world(save_file):
		_bridge.error = "%s: this is no name for a saved world\n  fix: end it with .karst" % save_file
		return false
	if not keeps or not FileAccess.file_exists(save_file):
		_is_open = _open_source(source, world_seed, read_only and not keeps)
		if not keeps or not _is_open:
			return _is_open
		DirAccess.make_dir_recursive_absolute(save_file.get_base_dir())
		_is_open = false
		if not _bridge.attempt("run", [_saving_as(save_file)]):
			var cause := error
			_bridge.attempt("close")
			_bridge.error = cause
			return false
	_is_open = _open_as([ProjectSettings.globalize_path(save_file), null], 0, read_only)
	return _is_open


func _open_source(source: String, world_seed: int, only_reads: bool) -> bool:
	if not _WorldFiles.is_saved_world(source):
		return _open_as(_files.recipe_at(source), world_seed, only_reads)
	# What comes with the game is the same for each run, and may be in a pack.
	var path := _files.copy_of(source) if _opens_copy or source.begins_with("res://") else ProjectSettings.globalize_path(source)
	return _open_as([path, null], 0, only_reads)


func _open_as(name_and_reader: Array, world_seed: int, only_reads: bool) -> bool:
	var chosen: Variant = null
	if world_seed != 0:
		chosen = world_seed
	return _bridge.attempt("open", name_and_reader + [chosen, threads, _READ_ONLY if only_reads else _RECORD_EDITS])


func _edit(method: String, arguments: Array = []) -> int:
	var changed: Variant = _bridge.ask(method, arguments)
	if changed == null:
		return 0
	edited.emit()
	return changed


func _edit_unrecorded(method: String, bytes: PackedByteArray) -> int:
	var changed := _edit(method, [bytes])
	if error.is_empty():
		_edited_unrecorded.emit.call_deferred()
	return changed


static func _saving_as(path: String) -> String:
	return 'save "%s"' % ProjectSettings.globalize_path(path)


static func _placed(hit: Dictionary, from: Vector3, direction: Vector3) -> Dictionary:
	if not hit.is_empty():
		hit["position"] = from + direction.normalized() * hit["distance"]
	return hit


static func _image_of(picture: Dictionary) -> Image:
	if picture.is_empty():
		return null
	return Image.create_from_data(picture["width"], picture["height"], false, Image.FORMAT_RGBA8, picture["pixels"])
