# Godot 3's WebSocketClient, with a Godot 4 client's packets written by hand. It prints what arrives, in hex.
extends SceneTree

var socket = WebSocketClient.new()
var id = 0

func _initialize():
	socket.connect("data_received", self, "received")
	socket.connect_to_url(OS.get_environment("SERVER") + "/game")

func u32(n):
	return PoolByteArray([n & 255, n >> 8 & 255, n >> 16 & 255, n >> 24 & 255])

func cstr(text):
	return text.to_utf8() + PoolByteArray([0])

func send(head, rest = PoolByteArray()):
	socket.get_peer(1).put_packet(PoolByteArray(head) + rest)

func received():
	var packet = socket.get_peer(1).get_packet()
	print("got ", packet.hex_encode(), ".")
	if id == 0:
		id = packet[0] | packet[1] << 8 | packet[2] << 16 | packet[3] << 24
		print("id ", id, ".")
		send([7, 0], cstr("ok"))
		send([7, 0])
	elif packet[0] == 7 and packet[1] == 1:
		var other = packet.subarray(2, 5)
		var simplify = PoolByteArray([1]) + cstr("hello".md5_text()) + u32(1) + cstr("Game")
		# A string has the same type id in both versions.
		var call = PoolByteArray([0, 1, 0, 2, 2, 42]) + var2bytes("hi")
		for inner in [simplify, call]:
			send(inner)
			send([7, 3], other + inner)
		send([7, 3], u32(0) + PoolByteArray([3]) + "to all".to_utf8())
	elif packet[0] == 1:
		send([2, 1], packet.subarray(34, 37))

func _idle(_delta):
	socket.poll()
	return false
