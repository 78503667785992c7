package wire

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"testing"
)

const testKey = "secret"

func testCodec(t *testing.T) *codec {
	t.Helper()
	c, err := newCodec("hmac-sha256", testKey)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func sign(key string, parts [][]byte) []byte {
	mac := hmac.New(sha256.New, []byte(key))
	mac.Write(slices.Concat(parts...))
	return mac.Sum(nil)
}

func signedFrames(key, msgType, content string) [][]byte {
	header := fmt.Appendf(nil, `{"msg_id":%q,"msg_type":%q}`, rand.Text(), msgType)
	parts := [][]byte{header, []byte("{}"), []byte("{}"), []byte(content)}
	return append([][]byte{[]byte("<IDS|MSG>"), hex.AppendEncode(nil, sign(key, parts))}, parts...)
}

func TestDecodeRefuses(t *testing.T) {
	altered := signedFrames(testKey, "execute_request", `{"code":"1"}`)
	altered[5] = []byte(`{"code":"2"}`)
	unsigned := signedFrames(testKey, "execute_request", "{}")
	unsigned[1] = nil
	for name, test := range map[string]struct {
		frames [][]byte
		want   error
	}{
		"another key":     {signedFrames("other", "execute_request", "{}"), errSignature},
		"altered content": {altered, errSignature},
		"no signature":    {unsigned, errSignature},
		"no delimiter":    {[][]byte{[]byte("hello")}, errMalformed},
		"truncated":       {signedFrames(testKey, "execute_request", "{}")[:5], errMalformed},
		"no type":         {signedFrames(testKey, "", "{}"), errMalformed},
		"broken content":  {signedFrames(testKey, "execute_request", "{"), errMalformed},
	} {
		if _, err := testCodec(t).decode(test.frames); !errors.Is(err, test.want) {
			t.Errorf("%s: got %v, want %v", name, err, test.want)
		}
	}
}

func TestOldMessageCannotBeReplayed(t *testing.T) {
	c, first := testCodec(t), signedFrames(testKey, "execute_request", "{}")
	if _, err := c.decode(first); err != nil {
		t.Fatal(err)
	}
	for range 1000 {
		if _, err := c.decode(signedFrames(testKey, "execute_request", "{}")); err != nil {
			t.Fatal(err)
		}
	}
	if _, err := c.decode(first); !errors.Is(err, errReplayed) {
		t.Errorf("got %v, want %v", err, errReplayed)
	}
}

func TestUnknownScheme(t *testing.T) {
	if _, err := newCodec("hmac-crc32", testKey); err == nil {
		t.Error("no error")
	}
}
