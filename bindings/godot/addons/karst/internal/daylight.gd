@tool
extends RefCounted
# The sun and the environment that a terrain adds to a scene which has none of its own.

const Viewers := preload("viewers.gd")
const _SKY := preload("../shaders/sky.gdshader")
# How far the eye opens in a cave, and the seconds that it takes.
const _MAX_EXPOSURE := 3.0
const _ADAPTING_SECONDS := 0.8

var _terrain: Node3D
var _sky := {}
var _sun: DirectionalLight3D
var _holder: WorldEnvironment
var _sky_material: ShaderMaterial
var _is_scene_searched := false
# At the eye: its part of the sky's light, its level of lamplight, and any liquid's linear colour.
var _daylight := 1.0
var _lamp_level := 0
var _liquid := Vector3.ZERO


func _init(terrain: Node3D) -> void:
	_terrain = terrain


func wants_probe() -> bool:
	return _holder != null


func take_probe(item: Dictionary) -> void:
	var levels: PackedByteArray = item["levels"]
	var rgb: Vector3i = item["color"]
	var linear := Color8(rgb.x, rgb.y, rgb.z).srgb_to_linear()
	_liquid = Vector3(linear.r, linear.g, linear.b) if item["part"] == KarstWorld.Part.LIQUID else Vector3.ZERO
	# From inside rock there is no light to get used to.
	if item["part"] not in [KarstWorld.Part.SOLID, KarstWorld.Part.SMOOTH]:
		_daylight = pow(2.0, (levels[3] - 31) / 4.0)
		_lamp_level = maxi(levels[0], maxi(levels[1], levels[2]))


# The terrain's own give way to any that come later.
func note_added(node: Node) -> void:
	if node == _sun or node == _holder or not (node is DirectionalLight3D or node is WorldEnvironment):
		return
	if _scene() == null or not _scene().is_ancestor_of(node) or node.get_viewport() != _terrain.get_viewport():
		return
	if node is DirectionalLight3D:
		_remove(_sun)
		_sun = null
	else:
		_remove(_holder)
		_holder = null


# An empty one takes both away.
func set_sky(sky: Dictionary) -> void:
	_sky = sky
	if sky.is_empty():
		_remove(_sun)
		_remove(_holder)
		_sun = null
		_holder = null
		_is_scene_searched = false
		return
	if not _is_scene_searched:
		_is_scene_searched = true
		_add_what_is_missing()
	if _sun:
		var towards: Vector3 = sky["towards_light"]
		_sun.visible = sky["has_sky"]
		_sun.basis = Basis.looking_at(-towards, Vector3.UP if absf(towards.y) < 0.99 else Vector3.FORWARD) if towards else Basis()
		_sun.light_color = _hue_of(sky["direct"])
		_sun.light_energy = _sun_energy(_peak_of(sky["direct"]), _peak_of(sky["ambient"]))
	if _holder:
		_holder.environment.ambient_light_color = _hue_of(sky["ambient"])
		_holder.environment.ambient_light_energy = _peak_of(sky["ambient"])
		for key: String in ["towards_sun", "towards_light", "direct", "ambient", "zenith", "horizon", "clouds", "has_sky"]:
			_sky_material.set_shader_parameter(key, sky[key])


# `reach` is the metres that are drawn.
func advance(reach: float, seconds: float) -> void:
	if _holder == null:
		return
	var air := _holder.environment
	var camera := Viewers.camera_of(_terrain)
	var day: float = _daylight if _sky["has_sky"] else 1.0
	var around: Vector3 = _sky["ambient"] + _sky["direct"] * 0.3
	var fog: Vector3 = _liquid * around * day if _liquid and _sky["has_sky"] else _sky["horizon"] * day
	var extinction: Vector3 = _sky["extinction"]
	air.fog_light_color = _hue_of(fog)
	air.fog_light_energy = _peak_of(fog)
	air.fog_sky_affect = 1.0 if _liquid else 0.0
	air.fog_aerial_perspective = 0.0 if _liquid else day
	# The land must have faded away where it ends.
	air.fog_depth_end = minf(minf(reach, camera.far if camera else reach), 2.5 / maxf(extinction.y + (0.04 if _liquid else 0.0), 1e-5))
	air.fog_depth_curve = 0.75
	var brightness := _peak_of(around) * day + pow(2.0, (_lamp_level - 24) / 3.0)
	var exposure := clampf(sqrt(0.2 / (brightness + 1e-4)), 1.0, _MAX_EXPOSURE)
	air.tonemap_exposure = lerpf(exposure, air.tonemap_exposure, exp(-seconds / _ADAPTING_SECONDS))


func _add_what_is_missing() -> void:
	if _lacks("DirectionalLight3D"):
		_sun = DirectionalLight3D.new()
		_sun.shadow_enabled = true
		_sun.directional_shadow_max_distance = 320.0
		_sun.directional_shadow_split_1 = 0.04
		_sun.directional_shadow_split_2 = 0.12
		_sun.directional_shadow_split_3 = 0.35
		_terrain.add_child(_sun, false, Node.INTERNAL_MODE_BACK)
	if _lacks("WorldEnvironment"):
		_sky_material = ShaderMaterial.new()
		_sky_material.shader = _SKY
		_holder = WorldEnvironment.new()
		_holder.environment = _new_environment()
		_terrain.add_child(_holder, false, Node.INTERNAL_MODE_BACK)


func _scene() -> Node:
	return _terrain.get_tree().edited_scene_root if Engine.is_editor_hint() else _terrain.get_viewport()


# One that is on its way out, with the level before, does not count.
func _lacks(type: String) -> bool:
	var counts := func(node: Node) -> bool: return node.get_viewport() == _terrain.get_viewport() and not is_going(node)
	return _scene() != null and not _scene().find_children("*", type, true, false).any(counts)


static func is_going(node: Node) -> bool:
	return node != null and (node.is_queued_for_deletion() or is_going(node.get_parent()))


func _new_environment() -> Environment:
	var air := Environment.new()
	air.background_mode = Environment.BG_SKY
	air.sky = Sky.new()
	air.sky.sky_material = _sky_material
	air.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	air.fog_enabled = true
	air.fog_mode = Environment.FOG_MODE_DEPTH
	air.fog_density = 1.0
	air.fog_depth_begin = 0.0
	return air


static func _remove(node: Node) -> void:
	if node:
		node.queue_free()


# The Compatibility renderer adds a light with shadows in sRGB, so there less makes as bright a day.
static func _sun_energy(direct: float, ambient: float) -> float:
	const GAMMA := 2.2
	const USUAL_FACING := 0.7
	if RenderingServer.get_current_rendering_method() != "gl_compatibility":
		return direct
	return pow(pow(ambient + USUAL_FACING * direct, 1.0 / GAMMA) - pow(ambient, 1.0 / GAMMA), GAMMA) / USUAL_FACING


static func _peak_of(linear: Vector3) -> float:
	return maxf(linear.x, maxf(linear.y, linear.z))


static func _hue_of(linear: Vector3) -> Color:
	var hue := linear / maxf(_peak_of(linear), 1e-6)
	return Color(hue.x, hue.y, hue.z).linear_to_srgb()
