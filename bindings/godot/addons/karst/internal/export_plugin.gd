@tool
extends EditorExportPlugin
# Puts into a pack the files that Godot does not take for resources: recipes, all that they name,
# saved worlds and models.

const Bridge := preload("bridge.gd")
const WorldFiles := preload("world_files.gd")
const _KEPT_AS_THEY_ARE: PackedStringArray = ["karst", "karst-wal", "vox", "schem", "schematic", "litematic", "mts"]


func _get_name() -> String:
	return "Karst"


func _export_begin(_features: PackedStringArray, _is_debug: bool, _path: String, _flags: int) -> void:
	var wanted: Dictionary[String, bool] = {}
	for path in _files_under("res://"):
		if path.get_extension().to_lower() in _KEPT_AS_THEY_ARE:
			wanted[path] = true
		elif path.get_extension().to_lower() == "toml":
			for named in _files_of_recipe(path):
				wanted[named] = true
	for path in wanted:
		if path.begins_with("res://") and not path.begins_with("res://.."):
			add_file(path, FileAccess.get_file_as_bytes(path), false)
		else:
			_warn("A recipe names %s, which is outside the project. Move it in." % path)


func _files_of_recipe(path: String) -> PackedStringArray:
	var files := WorldFiles.new()
	var bridge := Bridge.new()
	if bridge.attempt("open", files.recipe_at(path) + [null, 1, 0]):
		return files.paths
	_warn("%s is left out, unless another recipe extends it: %s" % [path, bridge.error])
	return []


func _files_under(folder: String) -> PackedStringArray:
	var found := PackedStringArray()
	if FileAccess.file_exists(folder.path_join(".gdignore")):
		return found
	for file in DirAccess.get_files_at(folder):
		found.append(folder.path_join(file))
	for inner in DirAccess.get_directories_at(folder):
		if not inner.begins_with("."):
			found.append_array(_files_under(folder.path_join(inner)))
	return found


func _warn(message: String) -> void:
	get_export_platform().add_message(EditorExportPlatform.EXPORT_MESSAGE_WARNING, "Karst", message)
