package gotemplating

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/sha256"
	"encoding/base64"
	"encoding/pem"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"text/template"
	"time"

	"github.com/google/uuid"

	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
)

const (
	letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	digits  = "0123456789"
)

// A certificate has the fields of sprig's.
type certificate struct{ Cert, Key string }

// volatile returns the functions whose results are random or depend on the time, as functions of
// the request's seed. Keys, certificates and password hashes only look like the real thing, which
// takes up to seconds to make.
func (m *machine) volatile() template.FuncMap {
	functions := template.FuncMap{
		"now":          func() time.Time { return m.now("now") },
		"ago":          m.ago,
		"randInt":      func(low, high int) int { return low + m.random("randInt").IntN(high-low) },
		"randomChoice": func(choices ...string) string { return choices[m.random("randomChoice").IntN(len(choices))] },
		"randBytes":    func(count int) string { return base64.StdEncoding.EncodeToString(m.bytes("randBytes", count)) },
		"uuidv4":       func() string { return uuid.Must(uuid.NewRandomFromReader(m.draw("uuidv4"))).String() },
		"shuffle":      m.shuffle,
		"keys":         func(objects ...function.Object) []string { return m.keys("keys", objects...) },
		"values":       m.values,
		"encryptAES":   m.encryptAES,
		"bcrypt":       func(string) string { return m.passwordHash("bcrypt") },
		"htpasswd":     func(user, _ string) string { return user + ":" + m.passwordHash("htpasswd") },

		"genPrivateKey": func(string) string { return m.pem("genPrivateKey", "PRIVATE KEY") },
		// It must accept the stand-ins, which a template keeps in an observed Secret.
		"buildCustomCert": buildCertificate,
	}
	// Punctuation is left out of randAscii, so that no finding depends on the luck of the draw.
	alphabets := map[string]string{"randAlpha": letters, "randNumeric": digits, "randAlphaNum": letters + digits, "randAscii": letters + digits}
	for name, alphabet := range alphabets {
		functions[name] = func(count int) string { return m.word(name, alphabet, count) }
	}
	for _, name := range []string{"genCA", "genSelfSignedCert", "genSignedCert", "genCAWithKey", "genSelfSignedCertWithKey", "genSignedCertWithKey"} {
		functions[name] = func(...any) certificate { return certificate{m.pem(name, "CERTIFICATE"), m.pem(name, "PRIVATE KEY")} }
	}
	return functions
}

func buildCertificate(encodedCert, encodedKey string) (certificate, error) {
	cert, certErr := base64.StdEncoding.DecodeString(encodedCert)
	key, keyErr := base64.StdEncoding.DecodeString(encodedKey)
	return certificate{string(cert), string(key)}, errors.Join(certErr, keyErr)
}

// draw notes a call, and returns randomness that differs by seed, XR, place and turn. So a call
// gives the same in every pass, whichever other calls the pass makes.
func (m *machine) draw(name string) *rand.ChaCha8 {
	m.draws[m.at]++
	if m.draws[m.at] == 1 {
		m.calls = append(m.calls, function.Call{Function: name, Location: m.locate(m.at.offset)})
	}
	uid := function.Text(m.request.Observed.Composite.Object, "metadata", "uid")
	return rand.NewChaCha8(sha256.Sum256(fmt.Appendln(nil, m.request.Seed, uid, m.at.offset, m.draws[m.at])))
}

func (m *machine) random(name string) *rand.Rand { return rand.New(m.draw(name)) }

func (m *machine) bytes(name string, count int) []byte {
	drawn := make([]byte, count)
	_, _ = m.draw(name).Read(drawn)
	return drawn
}

func (m *machine) word(name, alphabet string, count int) string {
	word := m.bytes(name, max(count, 0))
	for i, drawn := range word {
		word[i] = alphabet[int(drawn)%len(alphabet)]
	}
	if len(word) > 0 && len(alphabet) > len(digits) {
		// A letter that starts no YAML number, boolean or null keeps an unquoted word a string.
		word[0] = "abcdghjkmpqrsuvwxz"[int(word[0])%18]
	}
	return string(word)
}

// now moves by minutes from seed to seed, and stays within one day: a date alone does not change
// on every reconcile.
func (m *machine) now(name string) time.Time {
	m.draw(name)
	return time.Date(2026, time.January, 1, 0, 0, int(m.request.Seed%1327)*61, 0, time.UTC)
}

func (m *machine) ago(date any) string {
	now := m.now("ago")
	then := now
	switch typed := date.(type) {
	case time.Time:
		then = typed
	case int64:
		then = time.Unix(typed, 0)
	case int:
		then = time.Unix(int64(typed), 0)
	}
	return now.Sub(then).Round(time.Second).String()
}

func (m *machine) shuffle(text string) string {
	runes := []rune(text)
	m.random("shuffle").Shuffle(len(runes), func(i, j int) { runes[i], runes[j] = runes[j], runes[i] })
	return string(runes)
}

// keys notes a call only where the order of a Go map can show. It takes no turn from the random functions.
func (m *machine) keys(name string, objects ...function.Object) []string {
	keys := []string{}
	for _, object := range objects {
		own := slices.Sorted(maps.Keys(object))
		if m.request.ReverseMaps {
			slices.Reverse(own)
		}
		keys = append(keys, own...)
		if call := (function.Call{Function: name, Location: m.locate(m.at.offset), ListsMap: true}); len(own) > 1 && !slices.Contains(m.calls, call) {
			m.calls = append(m.calls, call)
		}
	}
	return keys
}

func (m *machine) values(object function.Object) []any {
	values := []any{}
	for _, key := range m.keys("values", object) {
		values = append(values, object[key])
	}
	return values
}

func (m *machine) passwordHash(name string) string {
	return "$2a$10$" + m.word(name, letters+digits, 53)
}

func (m *machine) pem(name, blockType string) string {
	return string(pem.EncodeToMemory(&pem.Block{Type: blockType, Bytes: m.bytes(name, 96)}))
}

// encryptAES is real, since decryptAES must be able to read it.
func (m *machine) encryptAES(password, text string) (string, error) {
	key := make([]byte, 32)
	copy(key, password)
	block, err := aes.NewCipher(key)
	if err != nil || text == "" {
		return "", err
	}
	padding := aes.BlockSize - len(text)%aes.BlockSize
	content := append([]byte(text), bytes.Repeat([]byte{byte(padding)}, padding)...)
	vector := m.bytes("encryptAES", aes.BlockSize)
	cipher.NewCBCEncrypter(block, vector).CryptBlocks(content, content)
	return base64.StdEncoding.EncodeToString(append(vector, content...)), nil
}
