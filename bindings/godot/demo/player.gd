extends CharacterBody3D
## Walks with W, A, S and D, jumps with Space, and looks with the mouse.

const SPEED := 5.0
const JUMP_SPEED := 7.5
const GRAVITY := 22.0

@onready var camera: Camera3D = $Camera


func _unhandled_input(event: InputEvent) -> void:
	var motion := event as InputEventMouseMotion
	if motion and Input.mouse_mode == Input.MOUSE_MODE_CAPTURED:
		rotate_y(-0.003 * motion.relative.x)
		camera.rotation.x = clampf(camera.rotation.x - 0.003 * motion.relative.y, -1.55, 1.55)


func _physics_process(delta: float) -> void:
	var along := basis * Vector3(_axis(KEY_A, KEY_D), 0.0, _axis(KEY_W, KEY_S)).normalized() * SPEED
	velocity = Vector3(along.x, maxf(velocity.y - GRAVITY * delta, -50.0), along.z)
	# It hops up a block by itself.
	if is_on_floor() and (Input.is_physical_key_pressed(KEY_SPACE) or (along and is_on_wall())):
		velocity.y = JUMP_SPEED
	move_and_slide()


func _axis(less: Key, more: Key) -> float:
	return float(Input.is_physical_key_pressed(more)) - float(Input.is_physical_key_pressed(less))
