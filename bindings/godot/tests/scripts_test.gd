extends "case.gd"


func test_every_script_compiles_with_no_warning() -> void:
	equal(ProjectSettings.get_setting("debug/gdscript/warnings/untyped_declaration"), 2)
	for folder: String in ["res://addons/karst", "res://addons/karst/internal", "res://demo", "res://tests"]:
		for file in DirAccess.get_files_at(folder):
			if file.get_extension() == "gd":
				check((load(folder.path_join(file)) as GDScript).get_instance_base_type() != &"", file + " compiles")


func test_every_class_has_an_icon() -> void:
	for entry in ProjectSettings.get_global_class_list():
		check(ResourceLoader.exists(entry["icon"]), "%s has an icon" % entry["class"])


func sample_of(language: String) -> String:
	return FileAccess.get_file_as_string("res://addons/karst/README.md").get_slice("```" + language, 1).get_slice("```", 0)


func test_the_samples_in_the_manual_work() -> void:
	var script := GDScript.new()
	script.source_code = sample_of("gdscript")
	equal(script.reload(), OK)
	var scene: Node3D = script.new()
	var camera := Camera3D.new()
	camera.name = "Camera3D"
	scene.add_child(camera)
	var terrain := add_terrain(write("pines.toml", sample_of("toml")), scene)
	terrain.name = "KarstTerrain"
	add_child(scene)
	camera.rotation.x = -1.0
	var click := InputEventMouseButton.new()
	click.pressed = true
	click.position = get_viewport().get_visible_rect().get_center()
	scene.call(&"_unhandled_input", click)
	check(terrain.voxels.undo() > 10, "the click has dug")
	var shader := Shader.new()
	shader.code = sample_of("glsl")
	says(str(shader.get_shader_uniform_list()), "karst_blocks")
