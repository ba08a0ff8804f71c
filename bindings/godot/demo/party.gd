extends Node3D
## Joins two copies of the demo on one machine, and shows each player to the other.

const ADDRESS := "127.0.0.1"

var port := 47811

var _terrain: KarstTerrain
var _player: Node3D
var _friends: Dictionary[int, MeshInstance3D] = {}
var _trouble := ""


func start(terrain: KarstTerrain, player: Node3D) -> void:
	_terrain = terrain
	_player = player
	multiplayer.peer_disconnected.connect(_forget)
	multiplayer.server_disconnected.connect(_leave.bind("The host has gone. "))
	multiplayer.connection_failed.connect(_leave.bind("Nobody is hosting. "))


func host() -> void:
	var peer := ENetMultiplayerPeer.new()
	peer.set_bind_ip(ADDRESS)
	if _is_alone():
		_use(peer, peer.create_server(port))


func join() -> void:
	var peer := ENetMultiplayerPeer.new()
	if _is_alone():
		_use(peer, peer.create_client(ADDRESS, port))


func describe() -> String:
	if _is_alone():
		return _trouble + "H: host. J: join a second copy that hosts."
	return "%s, with %d more." % ["Hosting" if multiplayer.is_server() else "Joined", _friends.size()]


func _physics_process(_delta: float) -> void:
	if not multiplayer.get_peers().is_empty():
		var voxel := _terrain.to_voxel(_player.global_position)
		_show_at.rpc(voxel, _player.global_position - _terrain.from_voxel(voxel))


@rpc("any_peer", "unreliable_ordered")
func _show_at(voxel: Vector3i, offset: Vector3) -> void:
	var peer := multiplayer.get_remote_sender_id()
	if not _friends.has(peer):
		_friends[peer] = MeshInstance3D.new()
		_friends[peer].mesh = CapsuleMesh.new()
		_friends[peer].scale = Vector3(0.6, 0.9, 0.6)
		add_child(_friends[peer])
	_friends[peer].global_position = _terrain.from_voxel(voxel) + offset + 0.9 * Vector3.UP


func _is_alone() -> bool:
	return multiplayer.multiplayer_peer is OfflineMultiplayerPeer


func _use(peer: MultiplayerPeer, result: Error) -> void:
	if result == OK:
		multiplayer.multiplayer_peer = peer
	else:
		_trouble = "That failed: %s. " % error_string(result)


func _leave(why: String) -> void:
	_trouble = why
	multiplayer.set_deferred(&"multiplayer_peer", OfflineMultiplayerPeer.new())
	for peer: int in _friends.keys():
		_forget(peer)


func _forget(peer: int) -> void:
	if _friends.has(peer):
		_friends[peer].queue_free()
		_friends.erase(peer)
