# An Agones Fleet of a game built with deploy/Dockerfile. docs/deploying.md explains it.
# Set the image, and make the secret first:
#   kubectl create secret generic mygame \
#     --from-literal=TICKWIRE_ADMIN_TOKEN="$(openssl rand -hex 32)" \
#     --from-literal=TICKWIRE_NATS=nats://user:password@nats:4222
apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: mygame
spec:
  replicas: 3
  strategy:
    type: RollingUpdate
  template:
    spec:
      # WebTransport takes the port after the game's, and dynamic ports are not consecutive, so with
      # this one browsers use WebSocket. For WebTransport, run one server on each machine:
      #   - {name: game, portPolicy: Static, containerPort: 7777, hostPort: 7777, protocol: TCPUDP}
      #   - {name: webtransport, portPolicy: Static, containerPort: 7778, hostPort: 7778, protocol: UDP}
      ports:
        - name: game
          portPolicy: Dynamic
          containerPort: 7777
          protocol: TCPUDP
      health:
        # Pings begin once the server has joined the cluster and listens.
        initialDelaySeconds: 30
      template:
        spec:
          # The drain, and then time to save.
          terminationGracePeriodSeconds: 150
          containers:
            - name: server
              image: registry.example.com/mygame:1
              args: [--agones, --drain, 2m, --log-json]
              env:
                - name: TICKWIRE_DATA # the cluster keeps the saves
                  value: ""
                - name: TICKWIRE_NODE
                  valueFrom:
                    fieldRef:
                      fieldPath: metadata.name
              envFrom:
                - secretRef:
                    name: mygame
              resources:
                # No CPU limit: throttling makes ticks late.
                requests:
                  cpu: "1"
                  memory: 256Mi
