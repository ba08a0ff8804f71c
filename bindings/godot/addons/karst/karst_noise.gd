@tool
@icon("icons/noise.svg")
class_name KarstNoise
extends Resource
## The noise of Karst's recipes, many samples at a time.
##
## It gives the same bits on every CPU. Features are about 1 across, and values run from -1 to 1;
## plain cellular ones, from 0.

enum Kind { PERLIN, SIMPLEX, CELLULAR }

const _Bridge := preload("internal/bridge.gd")

@warning_ignore("shadowed_global_identifier")
@export var seed := 0
@export var kind := Kind.SIMPLEX
## With 2, y is ignored.
@export_range(2, 3) var dimensions := 3
@export_range(1, 16) var octaves := 1
@export var ridged := false
@export_range(1.0, 8.0) var lacunarity := 2.0
@export_range(0.0, 4.0) var gain := 0.5


## The samples at [code]first + index * step[/code], with x fastest, then z, then y.
func sample_grid(first: Vector3, step: Vector3, size: Vector3i) -> PackedFloat32Array:
	return _Bridge.new().ask("noise_grid", [_settings(), first, step, size], [])


func sample_points(points: PackedVector3Array) -> PackedFloat32Array:
	return _Bridge.new().ask("noise_points", [_settings(), points], [])


func _settings() -> Array:
	return [seed, kind, dimensions, octaves, ridged, lacunarity, gain]
