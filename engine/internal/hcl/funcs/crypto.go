package funcs

import (
	"crypto/md5"
	"crypto/rsa"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base64"
	"encoding/hex"
	"hash"

	"github.com/google/uuid"
	"golang.org/x/crypto/ssh"
)

// digests each give a function on a string, and one with the prefix "file" on a file.
func digests() map[string]func([]byte) string {
	digest := func(start func() hash.Hash, spell func([]byte) string) func([]byte) string {
		return func(content []byte) string {
			h := start()
			h.Write(content)
			return spell(h.Sum(nil))
		}
	}
	return map[string]func([]byte) string{
		"base64sha256": digest(sha256.New, toBase64),
		"base64sha512": digest(sha512.New, toBase64),
		"md5":          digest(md5.New, hex.EncodeToString),
		"sha1":         digest(sha1.New, hex.EncodeToString),
		"sha256":       digest(sha256.New, hex.EncodeToString),
		"sha512":       digest(sha512.New, hex.EncodeToString),
	}
}

func cryptoFunctions() map[string]builtin {
	functions := map[string]builtin{
		"bcrypt":     volatile(1, 2),
		"rsadecrypt": onText(2, rsaDecrypt),
		"uuid":       volatile(0, 0),
		"uuidv5":     opaque(onText(2, uuidV5)),
	}
	for name, digest := range digests() {
		functions[name] = opaque(mapText(func(text string) string { return digest([]byte(text)) }))
	}
	return functions
}

func uuidV5(args []string) (string, error) {
	namespace, named := map[string]uuid.UUID{
		"dns": uuid.NameSpaceDNS, "url": uuid.NameSpaceURL, "oid": uuid.NameSpaceOID, "x500": uuid.NameSpaceX500,
	}[args[0]]
	if !named {
		var err error
		namespace, err = uuid.Parse(args[0])
		if err != nil {
			return "", err
		}
	}
	return uuid.NewSHA1(namespace, []byte(args[1])).String(), nil
}

func rsaDecrypt(args []string) (string, error) {
	ciphertext, err := base64.StdEncoding.DecodeString(args[0])
	if err != nil {
		return "", err
	}
	parsed, err := ssh.ParseRawPrivateKey([]byte(args[1]))
	key, isRSA := parsed.(*rsa.PrivateKey)
	if err != nil || !isRSA {
		return "", errArguments
	}
	plaintext, err := rsa.DecryptPKCS1v15(nil, key, ciphertext) //nolint:staticcheck // The function is defined so.
	return string(plaintext), err
}
