@tool
@icon("icons/viewer.svg")
class_name KarstViewer
extends Node3D
## Makes every [KarstTerrain] in its 3D world stream round it.
##
## Put one under each player. There may be 64, and what several see is made once. On a server with
## no screen, set [member view_distance] to 0: colliders cost no light. A terrain with no viewer
## follows the current camera, with these defaults.

const GROUP := &"karst_viewers"
const _LEAST_FOR_HORIZON := 64.0
const _LEAST_FOR_BODIES := 16.0

## Metres of lit chunks; 0 for none. With a horizon it counts as 64 at least.
@export_range(0.0, 512.0, 1.0, "suffix:m") var view_distance := 128.0
## Metres of coarser land beyond those. A world with no sky has none. The camera's
## [member Camera3D.far] limits it too.
@export_range(0.0, 8192.0, 1.0, "suffix:m") var horizon_distance := 4096.0
## Metres of colliders; 0 for none, and else 16 at least. Bodies farther off wait where they are.
@export_range(0.0, 512.0, 1.0, "suffix:m") var collision_distance := 32.0
## Metres within which each [KarstScatter] plants.
@export_range(0.0, 512.0, 1.0, "suffix:m") var scatter_distance := 96.0


func _init() -> void:
	add_to_group(GROUP)


# The meshes, horizon, colliders and instances that the library is asked for.
func _ranges() -> Vector4:
	var meshes := _within(view_distance, 1.0)
	var has_horizon := meshes > 0.0 and horizon_distance > maxf(meshes, _LEAST_FOR_HORIZON)
	return Vector4(
		maxf(meshes, _LEAST_FOR_HORIZON) if has_horizon else meshes,
		minf(horizon_distance, 8192.0) if has_horizon else 0.0,
		_within(collision_distance, _LEAST_FOR_BODIES),
		_within(scatter_distance, 1.0))


static func _within(metres: float, least: float) -> float:
	return clampf(metres, least, 512.0) if metres > 0.0 else 0.0
