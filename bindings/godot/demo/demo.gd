extends Node3D
## Dig a cave, light it, and throw crates in, alone or with a second copy of the game.

const Party := preload("party.gd")
const Player := preload("player.gd")
const CRATE := preload("crate.tscn")
const REACH := 24.0
const KEYS := "Click to look. WASD walks, and Space jumps.\nLeft button: dig. Right button: torch. C: crate.\n"

@onready var terrain: KarstTerrain = $Terrain
@onready var player: Player = $Player
@onready var party: Party = $Party
@onready var help: Label = $Help


func _ready() -> void:
	player.global_transform = terrain.get_spawn()
	party.start(terrain, player)


func _process(_delta: float) -> void:
	help.text = KEYS + party.describe()


func _unhandled_input(event: InputEvent) -> void:
	var button := event as InputEventMouseButton
	var key := event as InputEventKey
	if not event.is_pressed() or event.is_echo():
		return
	if button and Input.mouse_mode != Input.MOUSE_MODE_CAPTURED:
		Input.mouse_mode = Input.MOUSE_MODE_CAPTURED
	elif button and button.button_index in [MOUSE_BUTTON_LEFT, MOUSE_BUTTON_RIGHT]:
		use_tool(button.button_index == MOUSE_BUTTON_LEFT)
	elif key:
		match key.physical_keycode:
			KEY_ESCAPE:
				Input.mouse_mode = Input.MOUSE_MODE_VISIBLE
			KEY_C:
				throw_crate()
			KEY_H:
				party.host()
			KEY_J:
				party.join()


## Digs, or else places a torch.
func use_tool(digs: bool) -> void:
	var hit := terrain.raycast(player.camera.global_position, -player.camera.global_basis.z, REACH)
	if hit:
		var voxel: Vector3i = hit["voxel"] if digs else terrain.to_voxel(hit["position"] + 0.5 * hit["normal"])
		edit.rpc_id(1, voxel, digs)


## Each peer's crates are its own.
func throw_crate() -> RigidBody3D:
	var crate: RigidBody3D = CRATE.instantiate()
	var ahead := -player.camera.global_basis.z
	crate.position = player.camera.global_position + 1.2 * ahead
	crate.linear_velocity = 7.0 * ahead
	crate.angular_velocity = Vector3(3.0, 1.0, 2.0)
	add_child(crate)
	return crate


## Only the server edits. Peers name voxels, since each shifts its origin as it likes.
@rpc("any_peer", "call_local", "reliable")
func edit(voxel: Vector3i, digs: bool) -> void:
	if not multiplayer.is_server():
		return
	if digs:
		terrain.dig(terrain.from_voxel(voxel), 2.2)
	else:
		terrain.voxels.set_voxel(voxel, "torch")
