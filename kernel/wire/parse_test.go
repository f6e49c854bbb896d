package wire

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"io"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/go-zeromq/zmq4"
)

const goodHeader = `{"msg_id":"1","msg_type":"execute_request"}`

func session(key string) *Session {
	s, _ := NewSession(Connection{Key: key})
	return s
}

func signed(s *Session, parts ...[]byte) [][]byte {
	return append([][]byte{[]byte(delimiter), s.signature(s.digest(parts))}, parts...)
}

func onTheWire(frames [][]byte) (data []byte) {
	for i, frame := range frames {
		flags := byte(flagLong | flagMore)
		if i == len(frames)-1 {
			flags = flagLong
		}
		data = append(binary.BigEndian.AppendUint64(append(data, flags), uint64(len(frame))), frame...)
	}
	return data
}

func reading(data []byte) *frameReader {
	return &frameReader{in: bufio.NewReader(bytes.NewReader(data)), onCommand: func(string, []byte) {}}
}

// The ends of the signatures were computed with Python's hmac module.
func TestSignature(t *testing.T) {
	for scheme, end := range map[string]string{
		"hmac-md5":      "eb2df29ada82cfab2a3bcb4a",
		"hmac-sha1":     "de05d604cdaf8eb513688b00",
		"hmac-sha224":   "50a7489804c51a959004de91",
		"hmac-sha256":   "96ae967752cc546d1349c750",
		"hmac-sha384":   "62c161ed0f4c939e461b4480",
		"hmac-sha512":   "08851ad8021f093b4d4f5d92",
		"hmac-sha3_224": "914b83148f4db7a11ec3d016",
		"hmac-sha3_256": "4a43214e94d2cdf3d610114b",
		"hmac-sha3_384": "ec852846172f4b9295631989",
		"hmac-sha3_512": "5c6ca96fdd7579b19dac5f64",
		"hmac-blake2b":  "0e24956794bf6e8a61527652",
		"hmac-blake2s":  "072aee7c3b0d2cea9a547b58",
	} {
		s, err := NewSession(Connection{Key: "secret", SignatureScheme: scheme})
		if err != nil {
			t.Fatal(err)
		}
		frames := signed(s, []byte(goodHeader), []byte("{}"), []byte("{}"), []byte("{}"))
		if _, err := s.Decode(frames); err != nil || !bytes.HasSuffix(frames[signatureFrame], []byte(end)) {
			t.Errorf("%s: got %s and %v, want …%s", scheme, frames[signatureFrame], err, end)
		}
	}
}

func TestDeepNestingIsRefused(t *testing.T) {
	s := session("key")
	m, err := s.Decode(signed(s, []byte(goodHeader), []byte("{}"), []byte("{}"), []byte(`{"a":`+strings.Repeat("[", 5_000_000))))
	if err != nil || m.Refusal == nil {
		t.Errorf("got %v", err)
	}
}

func TestDeclaredLengthAllocatesNothing(t *testing.T) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	for _, size := range []uint64{MaxMessageSize - 1, maxSkippedSize, 1 << 50} {
		if _, err := reading(binary.BigEndian.AppendUint64([]byte{flagLong}, size)).message(session("key")); err == nil {
			t.Errorf("a frame of %d missing bytes was read", size)
		}
	}
	if runtime.ReadMemStats(&after); after.TotalAlloc-before.TotalAlloc > 1<<20 {
		t.Errorf("%d bytes were allocated", after.TotalAlloc-before.TotalAlloc)
	}
}

func TestReplayGuardRemembersAcrossGenerations(t *testing.T) {
	var g replayGuard
	use := func(n uint64) bool { return g.firstUse(binary.LittleEndian.AppendUint64(nil, n)) }
	for n := range uint64(rememberedMessages + 10) {
		if !use(n) {
			t.Fatalf("%d is new", n)
		}
	}
	if use(10) || use(rememberedMessages+9) {
		t.Error("a signature was taken twice")
	}
}

func TestReadConnection(t *testing.T) {
	const ports = `"shell_port":1,"control_port":2,"iopub_port":3,"stdin_port":4,"hb_port":5`
	for contents, complaint := range map[string]string{
		`{` + ports + `,"key":"k"}`:                           "",
		"\ufeff{" + ports + ",\r\n\"key\":\"\"}\r\n":          "",
		`{` + ports + `}`:                                     "no key",
		`{"key":"k"}`:                                         "iopub_port",
		`{` + ports + `,"key":"k","hb_port":70000}`:           "hb_port",
		`{` + ports + `,"key":"k","transport":"udp"}`:         "udp",
		`{` + ports + `,"key":"k","signature_scheme":"rot1"}`: "rot1",
		`{` + ports + `,"key":"k","curve_secretkey":"s"}`:     "CurveZMQ",
		``: "not a usable connection file",
	} {
		path := filepath.Join(t.TempDir(), "kernel.json")
		if err := os.WriteFile(path, []byte(contents), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := ReadConnection(path); (err == nil) != (complaint == "") || err != nil && !strings.Contains(err.Error(), complaint) {
			t.Errorf("%s: got %v, want %q", contents, err, complaint)
		}
	}
}

// FuzzStream feeds a connection's bytes to the handshake and the message reader.
func FuzzStream(f *testing.F) {
	opening := make([]byte, greetingSize)
	copy(opening, "\xff\x00\x00\x00\x00\x00\x00\x00\x00\x7f\x03\x00NULL")
	ready := []byte("\x04\x1c\x05READY\x0bSocket-Type\x00\x00\x00\x06DEALER")
	message := onTheWire(signed(session(""), []byte(goodHeader), []byte("{}"), []byte("{}"), []byte(`{"code":"1"}`)))
	f.Add(slices.Concat(opening, ready, message, []byte("\x04\x07\x04PING\x00\x00"), message))
	f.Add(slices.Concat(opening, ready, []byte("\x03\x00\x00\x00\x00\x10\x00\x00\x00")))
	f.Fuzz(func(t *testing.T, data []byte) {
		r := reading(data)
		conn, _ := net.Pipe()
		if _, err := handshake(conn, r, io.Discard, zmq4.Router); err != nil {
			return
		}
		for s := session(""); ; { // with no key, the fuzzer gets past the signature
			m, err := r.message(s)
			if _, dropped := errors.AsType[droppedError](err); err != nil && !dropped {
				return
			} else if !dropped && m.Refusal == nil && !json.Valid(m.Content) {
				t.Fatalf("the content %q got through", m.Content)
			}
		}
	})
}

// FuzzMessage checks that whatever is accepted can be answered, and only once.
func FuzzMessage(f *testing.F) {
	f.Add([]byte(goodHeader), []byte("{}"), []byte("{}"), []byte(`{"code":"1"}`))
	f.Add([]byte(goodHeader), []byte("null"), []byte("null"), []byte(` {"a":[{}]}`))
	f.Fuzz(func(t *testing.T, header, parent, metadata, content []byte) {
		s := session("key")
		frames := signed(s, header, parent, metadata, content)
		if _, err := session("other").Decode(frames); err == nil {
			t.Fatal("the wrong key was accepted")
		}
		m, err := reading(onTheWire(frames)).message(s)
		if err != nil {
			return
		}
		if _, err := s.Decode(frames); err == nil {
			t.Fatal("a replay was accepted")
		}
		_, frames, _ = s.Encode("reply", m, struct{}{})
		if reply, err := s.Decode(frames); err != nil || reply.ParentID != m.Header.ID {
			t.Fatalf("the reply is %v, %v", reply, err)
		}
	})
}
