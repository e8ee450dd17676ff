package tofu_test

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/iac-advisor/iac-advisor/engine"
	"github.com/iac-advisor/iac-advisor/internal/source/sourcetest"
)

// Each line of the archive's header is an expression. try turns an error into a value, so that the
// two must also agree on what fails.
func TestExpressionsAgreeWithTofu(t *testing.T) {
	content, err := os.ReadFile("testdata/expressions.txtar")
	if err != nil {
		t.Fatal(err)
	}
	archive := txtar.Parse(content)
	expressions := string(archive.Comment) + rsaExpression(t)
	var main strings.Builder
	for i, line := range strings.Split(expressions, "\n") {
		if line != "" && !strings.HasPrefix(line, "#") {
			fmt.Fprintf(&main, "resource \"terraform_data\" \"line_%d\" {\n  input = try(%s, \"(error)\")\n}\n", i+1, line)
		}
	}
	archive.Files = append(archive.Files, txtar.File{Name: "main.tf", Data: []byte(main.String())})
	tree := sourcetest.Tree(t, string(txtar.Format(archive)))
	graph := evaluateTree(t, tree, engine.Options{}, engine.Request{})
	real := newOracle(t, tree.Root)
	compareWithPlan(t, graph, changesIn(t, real.plan()))

	var metadata struct {
		Functions map[string]any `json:"function_signatures"`
	}
	if err := json.Unmarshal(real.run("metadata", "functions", "-json"), &metadata); err != nil || len(metadata.Functions) == 0 {
		t.Fatalf("listing the functions: %v", err)
	}
	for name := range metadata.Functions {
		if !strings.HasPrefix(name, "core::") && !regexp.MustCompile(`\b`+name+`\(`).MatchString(expressions) {
			t.Errorf("no expression calls %s", name)
		}
	}
}

// rsaExpression makes its key afresh, so that the repository holds none.
func rsaExpression(t *testing.T) string {
	key, err := rsa.GenerateKey(rand.Reader, 1024)
	if err != nil {
		t.Fatal(err)
	}
	ciphertext, err := rsa.EncryptPKCS1v15(rand.Reader, &key.PublicKey, []byte("hello")) //nolint:staticcheck // rsadecrypt is defined so.
	if err != nil {
		t.Fatal(err)
	}
	text := pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)})
	return fmt.Sprintf("rsadecrypt(%q, %q) == \"hello\"\n", base64.StdEncoding.EncodeToString(ciphertext), text)
}
