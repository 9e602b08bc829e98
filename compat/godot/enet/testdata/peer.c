/* A libenet peer for the tests, on 127.0.0.1.
 *
 *   peer client PORT COUNT   sends COUNT reliable messages, checks their echoes, and leaves
 *   peer compressed PORT     tries to connect with the range coder on
 *   peer server              prints its port, and echoes each message as it came until its client leaves
 */
#include <enet/enet.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CHANNELS = 3, CONNECT_DATA = 1234, FAREWELL = 99, PATIENCE_MS = 60000, LONGEST = 16384 };

static void fail(const char *why) {
  printf("failed: %s\n", why);
  exit(1);
}

/* The same as message in helpers_test.go. */
static size_t message(int number, unsigned char *data) {
  size_t size = number % 20 == 0 ? 1300 + number * 7 % 9000 : 1 + number * 13 % 200;
  for (size_t i = 0; i < size; i++) data[i] = (unsigned char)((number >> (i % 2 * 8)) + i / 2 + i / 512);
  return size;
}

static ENetEvent next(ENetHost *host) {
  enet_uint32 start = enet_time_get();
  ENetEvent event;
  /* libenet looks at its timers only when it is called. */
  while (enet_host_service(host, &event, 2) <= 0)
    if (enet_time_get() - start > PATIENCE_MS) fail("nothing happened");
  return event;
}

static ENetAddress loopback(int port) {
  ENetAddress address = {.port = (enet_uint16)port};
  enet_address_set_host_ip(&address, "127.0.0.1");
  return address;
}

/* A busy machine must not look like a dead peer, or like congestion. */
static void be_patient(ENetPeer *peer) {
  enet_peer_timeout(peer, 1 << 20, PATIENCE_MS, PATIENCE_MS);
  enet_peer_throttle_configure(peer, 5000, 2, 0);
}

static void client(int port, int count, int compressed) {
  static unsigned char data[LONGEST];
  ENetAddress local = loopback(0), remote = loopback(port);
  ENetHost *host = enet_host_create(&local, 1, CHANNELS, 0, 0);
  if (!host) fail("no socket");
  if (compressed) enet_host_compress_with_range_coder(host);
  ENetPeer *peer = enet_host_connect(host, &remote, CHANNELS, CONNECT_DATA);
  ENetEvent event = next(host);
  if (event.type != ENET_EVENT_TYPE_CONNECT) {
    printf("refused %u\n", event.data);
    return;
  }
  be_patient(peer);
  for (int sent = 0, echoed = 0; echoed < count; echoed++) {
    for (; sent < count && sent < echoed + 2000; sent++)
      enet_peer_send(peer, 1, enet_packet_create(data, message(sent, data), ENET_PACKET_FLAG_RELIABLE));
    event = next(host);
    if (event.type != ENET_EVENT_TYPE_RECEIVE) fail("the connection ended");
    size_t size = message(echoed, data);
    if (event.channelID != 1 || event.packet->dataLength != size || memcmp(event.packet->data, data, size))
      fail("an echo is damaged or out of order");
    enet_packet_destroy(event.packet);
  }
  printf("echoed %d\n", count);
  /* The last acknowledgement may be lost, so the wait for it is short. */
  enet_peer_disconnect(peer, FAREWELL);
  for (int i = 0; i < 500 && enet_host_service(host, &event, 2) <= 0;) i++;
}

static void server(void) {
  ENetAddress local = loopback(0);
  ENetHost *host = enet_host_create(&local, 1, CHANNELS, 0, 0);
  if (!host) fail("no socket");
  printf("%d\n", host->address.port);
  for (;;) {
    ENetEvent event = next(host);
    if (event.type == ENET_EVENT_TYPE_CONNECT) {
      be_patient(event.peer);
      printf("connect %u\n", event.data);
    } else if (event.type == ENET_EVENT_TYPE_RECEIVE) {
      ENetPacket *got = event.packet;
      enet_uint32 flags = got->flags & (ENET_PACKET_FLAG_RELIABLE | ENET_PACKET_FLAG_UNSEQUENCED);
      if (!(flags & ENET_PACKET_FLAG_RELIABLE)) flags |= ENET_PACKET_FLAG_UNRELIABLE_FRAGMENT;
      enet_peer_send(event.peer, event.channelID, enet_packet_create(got->data, got->dataLength, flags));
      enet_packet_destroy(got);
    } else {
      printf("disconnect %u\n", event.data);
      return;
    }
  }
}

int main(int argc, char **argv) {
  setvbuf(stdout, NULL, _IOLBF, 0);
  if (enet_initialize()) fail("libenet did not start");
  if (argc == 4 && !strcmp(argv[1], "client")) client(atoi(argv[2]), atoi(argv[3]), 0);
  else if (argc == 3 && !strcmp(argv[1], "compressed")) client(atoi(argv[2]), 0, 1);
  else if (argc == 2 && !strcmp(argv[1], "server")) server();
  else fail("bad arguments");
  return 0;
}
