extends "case.gd"

const Demo := preload("../demo/demo.gd")
const DEMO := preload("../demo/demo.tscn")


# Each copy has a 3D world and a multiplayer of its own.
func add_demo() -> Demo:
	var window := SubViewport.new()
	window.own_world_3d = true
	add_child(window)
	get_tree().set_multiplayer(SceneMultiplayer.new(), window.get_path())
	window.tree_exited.connect(get_tree().set_multiplayer.bind(null, window.get_path()))
	var demo: Demo = DEMO.instantiate()
	var viewer: KarstViewer = demo.get_node("Player/Camera/Viewer")
	viewer.horizon_distance = 0.0
	viewer.view_distance = 16.0
	window.add_child(demo)
	return demo


func press(key: Key, is_down: bool) -> void:
	var event := InputEventKey.new()
	event.physical_keycode = key
	event.pressed = is_down
	Input.parse_input_event(event)


func test_a_player_walks_digs_lights_and_throws() -> void:
	var demo := add_demo()
	await until("the player stands", demo.player.is_on_floor)
	var start := demo.terrain.to_voxel(demo.player.position)
	press(KEY_W, true)
	await until("it walks", func() -> bool: return demo.terrain.to_voxel(demo.player.position).distance_to(start) > 2.0)
	press(KEY_W, false)
	demo.player.global_transform = demo.terrain.get_spawn()
	await steps(2)
	demo.player.camera.rotation.x = -1.55
	for dig in 3:
		demo.use_tool(true)
	await until("it falls into its pit", func() -> bool: return demo.terrain.to_voxel(demo.player.position).y < start.y - 5 and demo.player.is_on_floor())
	demo.use_tool(false)
	check(demo.terrain.voxels.get_light(demo.terrain.to_voxel(demo.player.camera.global_position)).x > 15, "the torch lights it")
	var crate := demo.throw_crate()
	await steps(60)
	check(crate.position.distance_to(demo.player.position) < 6.0, "the crate stays in the pit")


func test_two_peers_stay_in_step() -> void:
	var host := add_demo()
	var guest := add_demo()
	var spawn := host.terrain.to_voxel(host.player.position)
	var hash_command := "hash %d %d %d %d %d %d" % [spawn.x - 20, spawn.y - 20, spawn.z - 20, spawn.x + 20, spawn.y + 20, spawn.z + 20]
	var are_alike := func() -> bool: return host.terrain.run(hash_command) == guest.terrain.run(hash_command)
	var untouched := host.terrain.voxels.take_snapshot()
	guest.terrain.save_file = temporary("own.karst")
	guest.terrain.voxels.set_voxel(spawn, "thatch")
	host.edit(spawn + Vector3i(0, -9, 0), true)
	check(not are_alike.call(), "the host has dug alone")
	host.party.port = 0
	host.party.host()
	guest.party.port = (host.multiplayer.multiplayer_peer as ENetMultiplayerPeer).host.get_local_port()
	guest.party.join()
	await until("the guest catches up", are_alike)
	var dug := spawn + Vector3i(0, -16, 0)
	check(guest.terrain.voxels.get_voxel(dug) != "air", "there is ground to dig")
	guest.edit.rpc_id(1, dug, true)
	await until("the guest's dig comes back", func() -> bool: return guest.terrain.voxels.get_voxel(dug) == "air")
	await until("they are alike", are_alike)
	host.terrain.voxels.load_snapshot(untouched)
	await until("the guest follows a snapshot", func() -> bool: return guest.terrain.voxels.get_voxel(dug) != "air")
	await until("each sees the other", func() -> bool: return host.party.get_child_count() + guest.party.get_child_count() == 2)
	guest.party._leave("")
	await until("the guest has its own world again", func() -> bool: return guest.terrain.voxels.get_voxel(spawn) == "thatch")
