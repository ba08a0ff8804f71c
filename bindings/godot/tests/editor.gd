@tool
extends "case.gd"
# It runs as the editor opens editor.tscn, and again in each reload of that, and then ends the editor.

const RECIPE := "res://live.toml"
const RELOADS := 3


func _ready() -> void:
	var reloads: int = Engine.get_meta(&"reloads", 0)
	Engine.set_meta(&"reloads", reloads + 1)
	save_recipe("-y")
	var terrain := add_terrain(RECIPE)
	terrain.owner = self
	add_viewer(Vector3(9000, 0, 0))
	await until("it shows round the editor's camera", func() -> bool: return terrain._meshes._shown.has(Vector4i(0, -1, 0, 0)))
	if reloads == RELOADS:
		await follow_the_recipe(terrain)
		await start_at_the_spawn(terrain)
		keeps_scenes_small()
		print("%s editor" % ("ok" if failures == 0 else "FAILED"))
	if failures > 0 or reloads == RELOADS:
		get_tree().quit(failures)
	else:
		EditorInterface.reload_scene_from_path.call_deferred(scene_file_path)


func save_recipe(density: String) -> void:
	FileAccess.open(RECIPE, FileAccess.WRITE).store_string('extends = "flat"\n\nterrain.density = "%s"\n' % density)


func follow_the_recipe(terrain: KarstTerrain) -> void:
	save_recipe("y +")
	await until("it warns", func() -> bool: return not terrain._get_configuration_warnings().is_empty())
	says(terrain._get_configuration_warnings()[0], "live.toml:3")
	check(terrain._meshes.count() > 0, "the land stays")
	save_recipe("9 - y")
	await until("the land rises", func() -> bool: return terrain._meshes._shown.has(Vector4i(0, 0, 0, 0)))
	equal(terrain._get_configuration_warnings(), PackedStringArray())


func start_at_the_spawn(terrain: KarstTerrain) -> void:
	terrain.origin += Vector3i(terrain.get_spawn().origin.floor())
	terrain.world = "overworld"
	await terrain.opened
	check(terrain.origin.length() > 100.0 and terrain.get_spawn().origin.length() < 1.0, "the origin follows the spawn")
	var added := add_terrain("overworld")
	await added.opened
	equal(added.origin, terrain.origin)


func keeps_scenes_small() -> void:
	var scene := PackedScene.new()
	scene.pack(self)
	ResourceSaver.save(scene, temporary("saved.tscn"))
	check(FileAccess.get_file_as_bytes(temporary("saved.tscn")).size() < 1000, "the saved scene has only settings")
