# A Godot 3 game's client. It greets each peer with RPCs and bytes, prints what arrives, and leaves when told to.
extends SceneTree

class Game extends Node:
	remote func hello(n, text, where):
		print("hello ", get_tree().get_rpc_sender_id(), " ", n, " ", text, " ", where)
		# By the third call the path has been confirmed, and travels as a number.
		if n < 3:
			rpc_id(get_tree().get_rpc_sender_id(), "hello", n + 1, text, where)

	remote var score = 0 setget set_score

	func set_score(value):
		print("score ", value, ".")

	puppet func leave():
		get_tree().leaving = true

var game = Game.new()
var peer
var leaving = false

func _initialize():
	game.name = "Game"
	root.add_child(game)
	var address = OS.get_environment("SERVER")
	if address.begins_with("ws://"):
		peer = WebSocketClient.new()
		peer.connect_to_url(address, PoolStringArray(), true)
	else:
		peer = NetworkedMultiplayerENet.new()
		peer.compression_mode = NetworkedMultiplayerENet.COMPRESS_NONE
		peer.create_client(address.split(":")[0], int(address.split(":")[1]))
	network_peer = peer
	connect("network_peer_connected", self, "joined")
	connect("network_peer_disconnected", self, "left")
	multiplayer.connect("network_peer_packet", self, "received")

func joined(id):
	print("join ", id, ".")
	game.rpc_id(id, "hello", 0, "hi", Vector2(1.5, -2))
	multiplayer.send_bytes("x".repeat(5000).to_utf8(), id)
	if id != 1:
		game.rset_id(id, "score", 12)
		multiplayer.send_bytes("to all".to_utf8())

func left(id):
	print("leave ", id, ".")

func received(id, data):
	print("bytes ", id, " ", data.size(), " ", data.get_string_from_utf8().left(16), ".")

func _idle(_delta):
	if leaving and peer is WebSocketClient:
		peer.disconnect_from_host()
	elif leaving:
		peer.close_connection()
	if leaving:
		leaving = false
		quit()
	return false
