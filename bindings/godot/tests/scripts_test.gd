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
