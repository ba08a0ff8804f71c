@icon("icons/synchronizer.svg")
class_name KarstSynchronizer
extends Node
## Keeps a [KarstTerrain] alike on every peer of Godot's multiplayer.
##
## Make it a child of the terrain, with the same world and seed on each peer. The node's multiplayer
## authority, by default the server, makes the edits and runs the liquids. The others get every
## edit, even if they join late. So let a client ask the server, by an RPC of your own, and never
## edit its copy itself. While a peer follows another, its own saved world is put aside.

## This peer's world has become the same as the authority's.
signal synchronized

# For each peer in each frame. That fits the buffers of Godot's WebSocket.
const _PIECE_BYTES := 1 << 15
const _MAX_MESSAGE_BYTES := 1 << 30
# A peer gets a snapshot at most this often, since one may be long to make.
const _ASKING_MSEC := 2000


class Follower:
	var wants_snapshot := true
	var snapshot_at := -_ASKING_MSEC
	# Each is some bytes, and whether they are a snapshot. Of the first, `sent` have gone.
	var messages: Array[Array] = []
	var sent := 0


# On the authority.
var _followers: Dictionary[int, Follower] = {}
# On the others.
var _received := PackedByteArray()
var _is_answered := false
var _is_following := false
var _asked_at := -_ASKING_MSEC

@onready var _terrain := get_parent() as KarstTerrain


func _ready() -> void:
	if _terrain == null:
		push_error("Karst: a KarstSynchronizer has no terrain\n  fix: make it a child of a KarstTerrain")
		set_process(false)
		return
	_terrain.opened.connect(_start_anew)
	_terrain._set_guest(_is_connected() and not is_multiplayer_authority())


func _process(_delta: float) -> void:
	var is_guest := _is_connected() and not is_multiplayer_authority()
	if is_guest != _terrain._is_guest:
		_terrain._set_guest(is_guest)
		_received.clear()
		_start_anew()
	if not _is_connected() or not _terrain.voxels.is_open():
		return
	if not is_guest:
		_lead(_terrain.voxels)
	elif not _is_answered and Time.get_ticks_msec() - _asked_at >= _ASKING_MSEC:
		# Again and again, since the authority may not have its level yet.
		_asked_at = Time.get_ticks_msec()
		_ask_for_snapshot.rpc_id(get_multiplayer_authority())


func _is_connected() -> bool:
	var peer := multiplayer.multiplayer_peer
	return peer != null and peer.get_connection_status() == MultiplayerPeer.CONNECTION_CONNECTED


func _start_anew() -> void:
	_is_answered = false
	_is_following = false
	_asked_at = -_ASKING_MSEC
	for follower: Follower in _followers.values():
		follower.wants_snapshot = true


func _lead(voxels: KarstWorld) -> void:
	for peer: int in _followers.keys():
		if peer not in multiplayer.get_peers():
			_followers.erase(peer)
	if _followers.is_empty():
		return
	if not voxels._edited_unrecorded.is_connected(_note_unrecorded):
		voxels._edited_unrecorded.connect(_note_unrecorded)
	var bytes := voxels.take_edits()
	while bytes:
		for follower: Follower in _followers.values():
			if not follower.wants_snapshot:
				follower.messages.append([bytes, false])
		bytes = voxels.take_edits()
	for peer in _followers:
		var follower := _followers[peer]
		if follower.wants_snapshot and follower.messages.is_empty() and Time.get_ticks_msec() - follower.snapshot_at >= _ASKING_MSEC:
			follower.wants_snapshot = false
			follower.snapshot_at = Time.get_ticks_msec()
			follower.messages.append([voxels.take_snapshot(), true])
		_send_some(peer, follower)


func _note_unrecorded() -> void:
	if not _terrain._is_guest:
		_start_anew()


func _send_some(peer: int, follower: Follower) -> void:
	var room := _PIECE_BYTES
	while room > 0 and follower.messages:
		var bytes: PackedByteArray = follower.messages[0][0]
		var piece := bytes.slice(follower.sent, follower.sent + room)
		follower.sent += piece.size()
		room -= piece.size()
		_receive.rpc_id(peer, piece, follower.sent == bytes.size(), follower.messages[0][1])
		if follower.sent == bytes.size():
			follower.messages.pop_front()
			follower.sent = 0


@rpc("any_peer", "reliable")
func _ask_for_snapshot() -> void:
	if is_multiplayer_authority():
		var follower: Follower = _followers.get_or_add(multiplayer.get_remote_sender_id(), Follower.new())
		follower.wants_snapshot = true


@rpc("authority", "reliable")
func _receive(piece: PackedByteArray, is_last: bool, is_snapshot: bool) -> void:
	if _terrain == null or not _terrain._is_guest:
		return
	_is_answered = _is_answered or is_snapshot
	if _received.size() < _MAX_MESSAGE_BYTES:
		_received.append_array(piece)
	if not is_last:
		return
	var bytes := _received
	_received = PackedByteArray()
	if is_snapshot:
		_terrain.voxels.load_snapshot(bytes)
		_is_following = _terrain.voxels.error.is_empty()
		if _is_following:
			synchronized.emit()
	elif _is_following:
		_terrain.voxels.apply_edits(bytes)
