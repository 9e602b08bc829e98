# Your own game, from what `GOOS=linux tickwire build` wrote:
#   docker build -f path/to/deploy/Dockerfile -t mygame dist
# A sample, from the root of this repository:
#   docker build -f deploy/Dockerfile --target serve -t tickwire .
#   docker run -p 7777:7777 -p 7777:7777/udp -p 7778:7778/udp -v saves:/data tickwire dungeon
# Publish the ports under the same numbers, or pass --public-addr. This needs BuildKit, which skips unused stages.

# This image keeps Go and the source, as `tickwire serve` compiles a sample's wasm when it starts.
FROM golang:1.26 AS serve
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go build -o /usr/local/bin/tickwire ./cmd/tickwire && install -d -o 65532 -g 65532 /data
USER 65532:65532
ENV TICKWIRE_ADDR=:7777 TICKWIRE_DATA=/data HOME=/tmp
# HTTP and WebSocket; native UDP; WebTransport, which takes the next port.
EXPOSE 7777/tcp 7777/udp 7778/udp
ENTRYPOINT ["tickwire", "serve"]
CMD ["plaza"]

# The last image has no shell to make a folder with.
FROM busybox:stable AS folder
RUN mkdir /data

FROM gcr.io/distroless/static-debian12:nonroot AS game
COPY --from=folder --chown=65532:65532 /data /data
COPY server /server
ENV TICKWIRE_ADDR=:7777 TICKWIRE_DATA=/data
EXPOSE 7777/tcp 7777/udp 7778/udp
ENTRYPOINT ["/server"]
