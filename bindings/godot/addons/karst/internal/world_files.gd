@tool
extends RefCounted
# Gives the library files that may lie in an exported pack, where only Godot can read them.

# Those that a recipe has asked for, found or not.
var paths := PackedStringArray()

var _scheme := ""
var _folders: Array[DirAccess] = []


static func is_saved_world(path: String) -> bool:
	return path.get_extension().to_lower() == "karst"


static func is_preset(source: String) -> bool:
	return not source.contains(".") and not source.contains("/")


# The arguments of the library's "open" that name a preset or a recipe.
func recipe_at(source: String) -> Array:
	if is_preset(source):
		return [source, null]
	_scheme = source.left(source.find("://") + 3) if source.contains("://") else ""
	return [source.trim_prefix(_scheme), _read]


# A path on the disk that has that file's bytes.
func on_disk(path: String) -> String:
	var plain := ProjectSettings.globalize_path(path)
	var is_packed := path.begins_with("res://") and (plain.is_relative_path() or not FileAccess.file_exists(plain))
	return copy_of(path) if is_packed else plain


# A copy that goes when this does. If none can be made, opening the path will say so.
func copy_of(path: String) -> String:
	var folder := DirAccess.create_temp("karst")
	if folder == null or not FileAccess.file_exists(path):
		return path
	_folders.append(folder)
	var copy := folder.get_current_dir().path_join(path.get_file())
	# A saved world's latest edits may still be in its log.
	for ending: String in ["", "-wal"]:
		if FileAccess.file_exists(path + ending) and not _copy(path + ending, copy + ending):
			push_error("Karst: %s could not be copied to %s\n  fix: make room there" % [path, copy.get_base_dir()])
			folder.remove(path.get_file())
	return copy


# It changes when any of `paths` does. Times are whole seconds, so a recipe's text counts too.
func stamp() -> String:
	var parts := ""
	for path in paths:
		if FileAccess.file_exists(path):
			parts += str(FileAccess.get_modified_time(path))
			parts += FileAccess.get_md5(path) if path.get_extension() == "toml" else ""
		parts += ","
	return parts


# DirAccess would look for a pack's file on the disk.
static func _copy(from: String, to: String) -> bool:
	var source := FileAccess.open(from, FileAccess.READ)
	var copy := FileAccess.open(to, FileAccess.WRITE)
	while source and copy and source.get_position() < source.get_length():
		var piece := source.get_buffer(1 << 20)
		if piece.is_empty() or not copy.store_buffer(piece):
			return false
	return source != null and copy != null


func _read(path: String) -> Variant:
	var full := path if path.is_absolute_path() else _scheme + path
	paths.append(full)
	if not FileAccess.file_exists(full):
		return null
	return FileAccess.get_file_as_bytes(full)
