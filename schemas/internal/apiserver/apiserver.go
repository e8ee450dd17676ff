// Package apiserver runs a real kube-apiserver on loopback, for the generator of the built-in
// schemas and for the tests that compare with it.
package apiserver

import (
	"context"
	"crypto/rand"
	"crypto/rsa"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"time"
)

const startTimeout = 3 * time.Minute

// A Server is a kube-apiserver with its etcd.
type Server struct {
	url, token string
	client     *http.Client
	processes  []*exec.Cmd
}

// Start runs the etcd and kube-apiserver on PATH, with their files in dir.
func Start(ctx context.Context, dir string) (*Server, error) {
	ports, err := freePorts(3)
	if err != nil {
		return nil, err
	}
	s := &Server{url: "https://127.0.0.1:" + ports[0], token: rand.Text()}
	store, peer := "http://127.0.0.1:"+ports[1], "http://127.0.0.1:"+ports[2]
	err = errors.Join(
		s.writeCredentials(dir),
		s.run(ctx, dir, "etcd", "--data-dir=etcd.data", "--unsafe-no-fsync", "--listen-client-urls="+store,
			"--advertise-client-urls="+store, "--listen-peer-urls="+peer,
			"--initial-advertise-peer-urls="+peer, "--initial-cluster=default="+peer),
		s.run(ctx, dir, "kube-apiserver", "--etcd-servers="+store, "--cert-dir=.", "--secure-port="+ports[0],
			"--bind-address=127.0.0.1", "--advertise-address=127.0.0.1", "--endpoint-reconciler-type=none",
			"--token-auth-file=tokens.csv", "--service-account-issuer="+s.url,
			"--service-account-key-file=signing.pem", "--service-account-signing-key-file=signing.pem",
			"--service-cluster-ip-range=10.0.0.0/24", "--disable-admission-plugins=ServiceAccount",
			"--enable-priority-and-fairness=false", "--watch-cache=false"),
	)
	if err == nil {
		err = s.awaitReady(ctx, dir)
	}
	if err != nil {
		s.Stop()
		return nil, err
	}
	return s, nil
}

// Stop ends both processes.
func (s *Server) Stop() {
	for _, process := range s.processes {
		_ = process.Process.Kill()
		_ = process.Wait()
	}
}

func freePorts(count int) ([]string, error) {
	var ports []string
	for range count {
		listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
		if err != nil {
			return nil, err
		}
		_, port, _ := net.SplitHostPort(listener.Addr().String())
		ports = append(ports, port)
		// Each stays open until all are chosen, so that no port comes twice.
		defer func() { _ = listener.Close() }()
	}
	return ports, nil
}

func (s *Server) writeCredentials(dir string) error {
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	if err != nil {
		return err
	}
	encoded := pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)})
	return errors.Join(
		os.WriteFile(filepath.Join(dir, "signing.pem"), encoded, 0o600),
		os.WriteFile(filepath.Join(dir, "tokens.csv"), []byte(s.token+",admin,admin,system:masters\n"), 0o600),
	)
}

func (s *Server) run(ctx context.Context, dir, program string, args ...string) error {
	log, err := os.Create(filepath.Join(dir, program+".log"))
	if err != nil {
		return err
	}
	defer func() { _ = log.Close() }()
	process := exec.CommandContext(ctx, program, args...)
	process.Dir = dir
	process.Stdout = log
	process.Stderr = log
	if err := process.Start(); err != nil {
		return err
	}
	s.processes = append(s.processes, process)
	return nil
}

func (s *Server) awaitReady(ctx context.Context, dir string) error {
	for deadline := time.Now().Add(startTimeout); time.Now().Before(deadline) && ctx.Err() == nil; time.Sleep(200 * time.Millisecond) {
		// The server writes its own certificate as it starts.
		certificate, _ := os.ReadFile(filepath.Join(dir, "apiserver.crt"))
		roots := x509.NewCertPool()
		roots.AppendCertsFromPEM(certificate)
		s.client = &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}}}
		if s.Get(ctx, "/readyz", nil) == nil && s.Get(ctx, "/api/v1/namespaces/default", nil) == nil {
			return nil
		}
	}
	log, _ := os.ReadFile(filepath.Join(dir, "kube-apiserver.log"))
	return fmt.Errorf("kube-apiserver did not become ready:\n%s", log[max(0, len(log)-2000):])
}
