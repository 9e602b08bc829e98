package cluster

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/jwt/v2"
	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nkeys"

	"github.com/tickwire/tickwire/internal/mesh"
	"github.com/tickwire/tickwire/internal/storetest"
)

func refused(t *testing.T, options Options, want string) {
	t.Helper()
	_, err := Connect(t.Context(), options)
	if says(t, err, want); err != nil && strings.Contains(err.Error(), "hunter") {
		t.Errorf("the error has the secret: %v", err)
	}
}

func works(t *testing.T, options Options) {
	t.Helper()
	storetest.Put(t, joined(t, options).Store(), newID(), nil, 0)
}

func file(t *testing.T, content []byte) string {
	name := filepath.Join(t.TempDir(), "file")
	must(t, os.WriteFile(name, content, 0o600))
	return name
}

func TestBadOptions(t *testing.T) {
	url := relayTo(t, "").url
	host := strings.TrimPrefix(url, "nats://")
	for _, bad := range []string{"", url + ",", "nats://ada:hunter 2@" + host, "nats://hunter/2@" + host, "nats://hunter,2@" + host, "http://hunter2@" + host} {
		if _, err := hostsOf(bad); err == nil || strings.Contains(err.Error(), "hunter") {
			t.Errorf("URL %q: %v", bad, err)
		}
	}
	refused(t, Options{URL: "nats://ada:hunter2@" + host}, "connect to NATS at "+host)
	refused(t, Options{URL: url, Name: "a.b"}, `name is "a.b"`)
	refused(t, Options{URL: url, Replicas: 6}, "give 1 to 5")
	refused(t, Options{URL: url, CertFile: "cert"}, "needs both")
	refused(t, Options{URL: url, CredentialsFile: "missing.creds"}, "missing.creds")
	refused(t, Options{URL: url, CAFile: "missing.pem"}, "missing.pem")
}

func TestUnfitServers(t *testing.T) {
	refused(t, Options{URL: natsServer(t, &server.Options{}).ClientURL()}, "JetStream is off")
	refused(t, Options{URL: natsServer(t, &server.Options{JetStream: true, MaxPayload: 1 << 16}).ClientURL()}, "max_payload")
	refused(t, Options{URL: listening(t).URL(), Name: "new", Replicas: 3}, "replicas")
}

func TestPasswordsAndTokens(t *testing.T) {
	with := func(url, secret string) Options { return Options{URL: strings.Replace(url, "//", "//"+secret+"@", 1)} }
	url := natsServer(t, &server.Options{JetStream: true, Username: "ada", Password: "hunter/2"}).ClientURL()
	works(t, with(url, "ada:hunter%2F2"))
	refused(t, with(url, "ada:hunter3"), "credentials are wrong")

	log := new(journal)
	url = embed(t, EmbedOptions{Addr: "127.0.0.1:0", Token: "hunter2", Logger: log.logger()}).URL()
	works(t, with(url, "hunter2"))
	refused(t, with(url, "hunter3"), "credentials are wrong")
	refused(t, Options{URL: url}, "credentials are wrong or missing")
	eventually(t, "the refusal is logged", func() bool { return strings.Contains(log.String(), "authentication error") })
	if strings.Contains(log.String()+url, "hunter") {
		t.Errorf("a token is in %s or in the log:\n%s", url, log)
	}
}

func TestCredentialsFile(t *testing.T) {
	keys := func(create func() (nkeys.KeyPair, error)) (nkeys.KeyPair, string) {
		pair, err := create()
		must(t, err)
		public, err := pair.PublicKey()
		must(t, err)
		return pair, public
	}
	sign := func(claims jwt.Claims, by nkeys.KeyPair) string {
		token, err := claims.Encode(by)
		must(t, err)
		return token
	}
	credentials := func(account nkeys.KeyPair) string {
		user, id := keys(nkeys.CreateUser)
		seed, _ := user.Seed()
		text, err := jwt.FormatUserConfig(sign(jwt.NewUserClaims(id), account), seed)
		must(t, err)
		return file(t, text)
	}
	operator, operatorID := keys(nkeys.CreateOperator)
	account, accountID := keys(nkeys.CreateAccount)
	stranger, _ := keys(nkeys.CreateAccount)
	_, systemID := keys(nkeys.CreateAccount)
	claims := jwt.NewAccountClaims(accountID)
	claims.Limits.DiskStorage, claims.Limits.MemoryStorage = -1, -1
	accounts := new(server.MemAccResolver)
	must(t, errors.Join(accounts.Store(accountID, sign(claims, operator)), accounts.Store(systemID, sign(jwt.NewAccountClaims(systemID), operator))))
	url := natsServer(t, &server.Options{JetStream: true, TrustedKeys: []string{operatorID}, AccountResolver: accounts, SystemAccount: systemID}).ClientURL()

	works(t, Options{URL: url, CredentialsFile: credentials(account)})
	refused(t, Options{URL: url, CredentialsFile: credentials(stranger)}, "credentials are wrong")
}

// selfSigned returns the files of a certificate that is its own authority.
func selfSigned(t *testing.T) (cert, key string) {
	private, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	must(t, err)
	template := &x509.Certificate{
		NotAfter: time.Now().Add(time.Hour), IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)},
		IsCA: true, BasicConstraintsValid: true, KeyUsage: x509.KeyUsageCertSign | x509.KeyUsageDigitalSignature,
	}
	signed, err := x509.CreateCertificate(rand.Reader, template, template, private.Public(), private)
	must(t, err)
	secret, err := x509.MarshalPKCS8PrivateKey(private)
	must(t, err)
	return file(t, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: signed})), file(t, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: secret}))
}

func TestTLS(t *testing.T) {
	cert, key := selfSigned(t)
	ownCert, ownKey := selfSigned(t)
	url := embed(t, EmbedOptions{Addr: "127.0.0.1:0", CertFile: cert, KeyFile: key}).URL()
	works(t, Options{URL: url, CAFile: cert})
	refused(t, Options{URL: url, CAFile: ownCert}, "certificate")
	refused(t, Options{URL: listening(t).URL(), CAFile: cert}, "secure connection not available")

	config, err := server.GenTLSConfig(&server.TLSConfigOpts{CertFile: cert, KeyFile: key, CaFile: ownCert, Verify: true})
	must(t, err)
	url = natsServer(t, &server.Options{JetStream: true, TLSConfig: config, TLSVerify: true}).ClientURL()
	works(t, Options{URL: url, CAFile: cert, CertFile: ownCert, KeyFile: ownKey})
	refused(t, Options{URL: url, CAFile: cert}, "connect to NATS")
}

func TestEmbedRefuses(t *testing.T) {
	for _, addr := range []string{":4222", "0.0.0.0:4222", "[::]:4222"} {
		_, err := EmbedOptions{Addr: addr}.config()
		says(t, err, "needs a token")
	}
	dir := t.TempDir()
	taken := strings.TrimPrefix(embed(t, EmbedOptions{Addr: "127.0.0.1:0", Dir: dir}).URL(), "nats://")
	for want, options := range map[string]EmbedOptions{
		"another process is using it": {Dir: dir},
		taken:                         {Addr: taken},
		"give a host and a port":      {Addr: "4222"},
		"missing.pem":                 {Addr: "127.0.0.1:0", CertFile: "missing.pem", KeyFile: "missing.pem"},
	} {
		options.Logger = quiet
		_, err := Embed(t.Context(), options)
		says(t, err, want)
	}
}

func TestEmbedLeavesNothingBehind(t *testing.T) {
	temporary := t.TempDir()
	for _, name := range []string{"TMPDIR", "TMP"} {
		t.Setenv(name, temporary)
	}
	e := embed(t, EmbedOptions{})
	storetest.Put(t, mesh.Of(e.Cluster()).Store(), "a", nil, 0)
	during, _ := os.ReadDir(temporary)
	must(t, e.Close())
	if after, _ := os.ReadDir(temporary); len(during) != 1 || len(after) != 0 || e.URL() != "" {
		t.Errorf("it kept %v and left %v, at URL %q", during, after, e.URL())
	}
}
