package wire

import (
	"bytes"
	"cmp"
	"crypto/hmac"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"hash"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/google/uuid"
)

// ProtocolVersion is the version of Jupyter's messaging protocol that we speak.
const ProtocolVersion = "5.5"

const (
	delimiter = "<IDS|MSG>"
	// maxHeaderSize is small because each output repeats its request's header.
	maxHeaderSize = 64 << 10
)

// The frames that follow the delimiter. Binary buffers may come after them.
const (
	signatureFrame = iota + 1
	headerFrame
	parentFrame
	metadataFrame
	contentFrame
)

// A Header names a message.
type Header struct {
	ID       string `json:"msg_id"`
	Type     string `json:"msg_type"`
	Session  string `json:"session"`
	Username string `json:"username"`
	Date     string `json:"date"`
	Version  string `json:"version"`
}

// A Message is a well-formed, correctly signed message that has arrived.
type Message struct {
	Header   Header
	ParentID string
	Content  json.RawMessage // an object, unless Refusal is set
	// Refusal says which limit the content is past. Its sender deserves a reply.
	Refusal  error
	Received time.Time

	rawHeader []byte
	route     [][]byte // the frames before the delimiter
	from      *peer
}

// A Session signs what one party sends, and verifies what it receives.
type Session struct {
	id      string
	key     []byte
	newHash func() hash.Hash
	seen    replayGuard
}

// NewSession returns a session with c's key. An empty key turns signatures off.
func NewSession(c Connection) (*Session, error) {
	newHash, err := hashOf(cmp.Or(c.SignatureScheme, "hmac-sha256"))
	if err != nil {
		return nil, err
	}
	return &Session{id: uuid.NewString(), key: []byte(c.Key), newHash: newHash}, nil
}

// Encode returns a new message's ID and its frames, from the delimiter on.
// The parent may be nil.
func (s *Session) Encode(msgType string, parent *Message, content any) (id string, frames [][]byte, err error) {
	body, err := marshal(content)
	if err != nil {
		return "", nil, fmt.Errorf("cannot encode %s: %w", msgType, err)
	}
	id = uuid.NewString()
	header, err := json.Marshal(Header{
		ID: id, Type: msgType, Session: s.id, Username: "loopbook", Version: ProtocolVersion,
		Date: time.Now().UTC().Format("2006-01-02T15:04:05.000000Z"),
	})
	if err != nil {
		return "", nil, err
	}
	empty := []byte("{}")
	frames = [][]byte{[]byte(delimiter), nil, header, empty, empty, body}
	if parent != nil {
		frames[parentFrame] = parent.rawHeader
	}
	frames[signatureFrame] = s.signature(s.digest(frames[headerFrame:]))
	return id, frames, nil
}

// marshal leaves <, > and & alone: escaped, HTML would grow by half.
func marshal(v any) ([]byte, error) {
	var buf bytes.Buffer
	enc := json.NewEncoder(&buf)
	enc.SetEscapeHTML(false)
	err := enc.Encode(v)
	return bytes.TrimSuffix(buf.Bytes(), []byte("\n")), err
}

func (s *Session) digest(frames [][]byte) hash.Hash {
	mac := hmac.New(s.newHash, s.key)
	for _, frame := range frames {
		mac.Write(frame)
	}
	return mac
}

func (s *Session) signature(mac hash.Hash) []byte {
	if len(s.key) == 0 {
		return nil
	}
	return hex.AppendEncode(nil, mac.Sum(nil))
}

func delimiterIndex(frames [][]byte) int {
	return slices.IndexFunc(frames, func(f []byte) bool { return string(f) == delimiter })
}

// Decode verifies and parses the frames of one message.
func (s *Session) Decode(frames [][]byte) (*Message, error) {
	at := delimiterIndex(frames)
	if at < 0 || len(frames) <= at+contentFrame {
		return nil, errors.New("it lacks some of its frames")
	}
	m, err := s.decodeEnvelope(frames, at, s.digest(frames[at+headerFrame:at+contentFrame+1]))
	if err != nil {
		return nil, err
	}
	m.Content = frames[at+contentFrame]
	switch err := decodeObject(m.Content, &struct{}{}); {
	case err == nil:
	case strings.Contains(err.Error(), "exceeded max depth"): // encoding/json has no type for it
		m.Content, m.Refusal = nil, errors.New("the message's JSON is nested more than 10,000 deep")
	default:
		return nil, fmt.Errorf("its content is malformed: %w", err)
	}
	return m, nil
}

// decodeEnvelope does all of Decode that needs no more of the content than mac,
// the digest of the signed frames. The delimiter is frames[at].
func (s *Session) decodeEnvelope(frames [][]byte, at int, mac hash.Hash) (*Message, error) {
	parts := frames[at:]
	if len(s.key) > 0 {
		if !hmac.Equal(parts[signatureFrame], s.signature(mac)) {
			return nil, errors.New("its signature is wrong")
		}
		if !s.seen.firstUse(mac.Sum(nil)) {
			return nil, errors.New("it repeats an earlier message")
		}
	}
	m := &Message{rawHeader: parts[headerFrame], route: frames[:at:at], Received: time.Now()}
	if len(m.rawHeader) > maxHeaderSize || !utf8.Valid(m.rawHeader) {
		return nil, errors.New("its header is too long, or not UTF-8")
	}
	var parent struct {
		ID string `json:"msg_id"`
	}
	err := errors.Join(
		decodeObject(m.rawHeader, &m.Header),
		json.Unmarshal(parts[parentFrame], &parent), // some clients send null for these two
		json.Unmarshal(parts[metadataFrame], &struct{}{}),
	)
	if err != nil {
		return nil, fmt.Errorf("its headers are malformed: %w", err)
	}
	if m.Header.Type == "" || m.Header.ID == "" {
		return nil, errors.New("its header lacks msg_type or msg_id")
	}
	m.ParentID = parent.ID
	return m, nil
}

func decodeObject(data []byte, into any) error {
	if !bytes.HasPrefix(bytes.TrimSpace(data), []byte("{")) {
		return errors.New("not a JSON object")
	}
	return json.Unmarshal(data, into)
}
