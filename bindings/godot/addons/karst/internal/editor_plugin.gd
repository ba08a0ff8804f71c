@tool
extends EditorPlugin
# The library gives this script to a plugin of its own, perhaps before the project's classes are
# known. So it names none of those.

var _exporter: EditorExportPlugin = preload("export_plugin.gd").new()


func _enter_tree() -> void:
	add_export_plugin(_exporter)


func _exit_tree() -> void:
	remove_export_plugin(_exporter)
