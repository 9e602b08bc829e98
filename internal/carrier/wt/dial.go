package wt

import (
	"bytes"
	"context"
	"crypto/sha256"
	"crypto/tls"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/quic-go/quic-go"
	"github.com/quic-go/webtransport-go"

	"github.com/tickwire/tickwire/internal/carrier"
)

func init() { carrier.OpenWebTransport = dial }

func dial(ctx context.Context, url string, hashes [][]byte) (carrier.ClientConn, error) {
	c := new(conn)
	transport := webtransport.Transport{
		TLSClientConfig: trusting(hashes), QUICConfig: quicConfig(),
		DialAddr: func(ctx context.Context, addr string, secure *tls.Config, config *quic.Config) (_ *quic.Conn, err error) {
			c.quic, err = quic.DialAddr(ctx, addr, secure, config)
			return c.quic, err
		},
	}
	defer func() { _ = transport.Close() }() // that leaves the session open
	var err error
	if _, c.session, err = transport.Dial(ctx, url, nil); err != nil { //nolint:bodyclose // the body is the session
		return nil, fmt.Errorf("open WebTransport at %s: %w", url, err)
	}
	return c, nil
}

// trusting pins a certificate as a browser would, or else trusts what the default HTTP client does.
func trusting(hashes [][]byte) *tls.Config {
	config := &tls.Config{MinVersion: tls.VersionTLS13}
	if usual, ok := http.DefaultTransport.(*http.Transport); ok && usual.TLSClientConfig != nil {
		config.RootCAs = usual.TLSClientConfig.RootCAs
	}
	if len(hashes) == 0 {
		return config
	}
	config.InsecureSkipVerify = true
	config.VerifyConnection = func(state tls.ConnectionState) error {
		leaf := state.PeerCertificates[0]
		sum := sha256.Sum256(leaf.Raw)
		if !slices.ContainsFunc(hashes, func(hash []byte) bool { return bytes.Equal(hash, sum[:]) }) || time.Now().After(leaf.NotAfter) {
			return errors.New("the server's certificate is not the one that it named, or has expired")
		}
		return nil
	}
	return config
}
