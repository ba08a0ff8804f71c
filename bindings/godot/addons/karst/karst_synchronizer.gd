@icon("icons/synchronizer.svg")
class_name KarstSynchronizer
extends Node
## Keeps a [KarstTerrain] alike on every peer of Godot's multiplayer.
##
## Make it a child of the terrain, with the same world and seed on each peer. The node's multiplayer
## authority, by default the server, makes the edits and runs the liquids. The others get every
## edit, even if they join late. So let a client ask the server, by an RPC of your own, and never
## edit its copy itself.

## This peer's world has become the same as the authority's.
signal synchronized

const _PIECE_BYTES := 1 << 18
const _MAX_MESSAGE_BYTES := 1 << 30
# A peer gets a snapshot at most this often, since one may be long to make.
const _ASKING_MSEC := 2000

# On the authority: when each peer that follows it was last sent a snapshot, and those that wait for one.
var _followers: Dictionary[int, int] = {}
var _asking: Dictionary[int, bool] = {}
# On the others.
var _received := PackedByteArray()
var _is_following := false
var _asked_at := -_ASKING_MSEC
var _liquids_flowed := true
var _is_client := false

@onready var _terrain := get_parent() as KarstTerrain


func _ready() -> void:
	if _terrain == null:
		push_error("Karst: a KarstSynchronizer has no terrain\n  fix: make it a child of a KarstTerrain")
		set_process(false)
		return
	_terrain.opened.connect(_start_anew)


func _process(_delta: float) -> void:
	var peer := multiplayer.multiplayer_peer
	var is_connected_now := peer != null and peer.get_connection_status() == MultiplayerPeer.CONNECTION_CONNECTED
	_set_client(is_connected_now and not is_multiplayer_authority())
	if not is_connected_now or not _terrain.voxels.is_open():
		return
	if not _is_client:
		_lead()
	elif not _is_following and Time.get_ticks_msec() - _asked_at > _ASKING_MSEC:
		_asked_at = Time.get_ticks_msec()
		_ask_for_snapshot.rpc_id(get_multiplayer_authority())


func _set_client(is_client: bool) -> void:
	if is_client == _is_client:
		return
	_is_client = is_client
	if is_client:
		_liquids_flowed = _terrain.liquids_flow
	_terrain.liquids_flow = _liquids_flowed and not is_client
	_received.clear()
	_start_anew()


func _start_anew() -> void:
	_is_following = false
	_asked_at = -_ASKING_MSEC - 1
	for peer in _followers:
		_asking[peer] = true


func _lead() -> void:
	var peers := multiplayer.get_peers()
	for peer: int in _followers.keys() + _asking.keys():
		if peer not in peers:
			_followers.erase(peer)
			_asking.erase(peer)
	var bytes := _terrain.voxels.take_edits() if _followers or _asking else PackedByteArray()
	while bytes:
		for peer in _followers:
			if not _asking.has(peer):
				_send(peer, bytes, false)
		bytes = _terrain.voxels.take_edits()
	for peer: int in _asking.keys():
		if not _followers.has(peer) or Time.get_ticks_msec() - _followers[peer] > _ASKING_MSEC:
			_send(peer, _terrain.voxels.take_snapshot(), true)
			_followers[peer] = Time.get_ticks_msec()
			_asking.erase(peer)


func _send(peer: int, bytes: PackedByteArray, is_snapshot: bool) -> void:
	for start in range(0, bytes.size(), _PIECE_BYTES):
		var end := start + _PIECE_BYTES
		_receive.rpc_id(peer, bytes.slice(start, end), end >= bytes.size(), is_snapshot)


@rpc("any_peer", "reliable")
func _ask_for_snapshot() -> void:
	if is_multiplayer_authority():
		_asking[multiplayer.get_remote_sender_id()] = true


@rpc("authority", "reliable")
func _receive(piece: PackedByteArray, is_last: bool, is_snapshot: bool) -> void:
	if _received.size() < _MAX_MESSAGE_BYTES:
		_received.append_array(piece)
	if not is_last:
		return
	var bytes := _received
	_received = PackedByteArray()
	if is_snapshot:
		# Even after a failure, which asking again would only repeat.
		_is_following = true
		_terrain.voxels.load_snapshot(bytes)
		if _terrain.voxels.error.is_empty():
			synchronized.emit()
	elif _is_following:
		_terrain.voxels.apply_edits(bytes)
