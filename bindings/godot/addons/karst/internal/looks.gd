@tool
extends RefCounted
# A terrain's materials, and the uniforms that they share. Those go straight to RenderingServer, so
# that a user's material never saves a world's textures into the scene.

# Slots after those of KarstWorld.Part.
const HORIZON := 6
const FAR_BOXES := 7

const _SHADERS: Array[Shader] = [
	preload("../shaders/blocks.gdshader"),
	preload("../shaders/cutout.gdshader"),
	preload("../shaders/glass.gdshader"),
	preload("../shaders/liquid.gdshader"),
	preload("../shaders/plants.gdshader"),
	preload("../shaders/smooth.gdshader"),
	preload("../shaders/horizon.gdshader"),
	preload("../shaders/far_boxes.gdshader"),
]
# As in shaders/world.gdshaderinc.
const _LOOKS_A_ROW := 256
const _NOISE_PERIOD := 1024

var _materials: Array[Material] = []
var _parameters: Dictionary[StringName, Variant] = {}


func _init() -> void:
	_materials.resize(_SHADERS.size())


func resource_for(slot: int) -> Material:
	if _materials[slot] == null:
		var own := ShaderMaterial.new()
		own.shader = _SHADERS[slot]
		replace(slot, own)
	return _materials[slot]


func material_for(slot: int) -> RID:
	return resource_for(slot).get_rid()


# Null brings the terrain's own back.
func replace(slot: int, material: Material) -> void:
	_materials[slot] = material
	for name in _parameters:
		_send(material, name)


func set_parameter(name: StringName, value: Variant) -> void:
	if _parameters.get(name) == value:
		return
	# An old texture must last until no material has it.
	var _old: Variant = _parameters.get(name)
	_parameters[name] = value
	for material in _materials:
		_send(material, name)


func set_sky(sky: Dictionary) -> void:
	for key: String in ["has_sky", "ambient", "direct", "sea"]:
		set_parameter("karst_" + key, sky[key])


func place(to_scene: Transform3D, origin: Vector3i) -> void:
	set_parameter(&"karst_to_voxels", Projection(to_scene.affine_inverse().translated(Vector3(origin % _NOISE_PERIOD))))


func take_palette(item: Dictionary) -> void:
	var looks: PackedFloat32Array = item["looks"]
	var rows := ceili(looks.size() / (4.0 * _LOOKS_A_ROW))
	looks.resize(4 * _LOOKS_A_ROW * rows)
	var table := Image.create_from_data(_LOOKS_A_ROW, rows, false, Image.FORMAT_RGBAF, looks.to_byte_array())
	set_parameter(&"karst_looks", ImageTexture.create_from_image(table))
	for kind: String in ["blocks", "rock"]:
		if item[kind] != null:
			set_parameter("karst_%s" % kind, _array_of(item[kind]))


static func _array_of(pictures: Dictionary) -> Texture2DArray:
	var images: Array[Image] = []
	for pixels: PackedByteArray in pictures["layers"]:
		images.append(Image.create_from_data(pictures["size"], pictures["size"], false, Image.FORMAT_RGBA8, pixels))
		images[-1].generate_mipmaps()
	# Godot makes a plain texture of an array with one layer.
	if images.size() == 1:
		images.append(images[0])
	var array := Texture2DArray.new()
	array.create_from_images(images)
	return array


func _send(material: Material, name: StringName) -> void:
	if material is ShaderMaterial:
		var value: Variant = _parameters[name]
		RenderingServer.material_set_param(material.get_rid(), name, (value as Texture).get_rid() if value is Texture else value)
