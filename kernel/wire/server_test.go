package wire_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/loopbook/loopbook/internal/jupyter"
	"github.com/loopbook/loopbook/kernel/wire"
)

type rig struct {
	*testing.T
	*wire.Server
	connection wire.Connection
	close      func()
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func newRig(t *testing.T) rig { return rigWith(t, wire.Limits{}) }

func rigWith(t *testing.T, limits wire.Limits) rig {
	return rigOn(t, must(jupyter.NewConnection()), limits)
}

func rigOn(t *testing.T, c wire.Connection, limits wire.Limits) rig {
	server := must(wire.ListenWith(c, limits))
	r := rig{t, server, c, sync.OnceFunc(server.Close)}
	t.Cleanup(r.close)
	return r
}

func (r rig) dial(ch wire.Channel, identity string) *jupyter.Socket {
	s := must(jupyter.Dial(r.connection, ch, identity))
	r.Cleanup(func() { _ = s.Conn.Close() })
	return s
}

func (r rig) dialRaw(ch wire.Channel) net.Conn {
	conn := must(net.Dial(r.connection.Address(ch)))
	r.Cleanup(func() { _ = conn.Close() })
	return conn
}

func (r rig) subscriber() *jupyter.Socket {
	s := r.dial(wire.IOPub, "")
	r.wantType(must(s.Receive()), "iopub_welcome")
	return s
}

func (r rig) wantType(m *wire.Message, msgType string) {
	r.Helper()
	if m.Header.Type != msgType {
		r.Fatalf("got a message of type %s, want %s", m.Header.Type, msgType)
	}
}

func (r rig) arrival() *wire.Message {
	r.Helper()
	select {
	case m := <-r.Inbox(wire.Shell):
		return m
	case <-time.After(jupyter.Patience):
		r.Fatal("no message arrived")
		return nil
	}
}

// request sends one, and checks that it is the next to arrive.
func (r rig) request(s *jupyter.Socket) *wire.Message {
	r.Helper()
	id := must(s.Send("good_request", nil, struct{}{}))
	m := r.arrival()
	if m.Header.ID != id {
		r.Fatalf("a message of type %q got through", m.Header.Type)
	}
	return m
}

func (r rig) wantServed(s *jupyter.Socket) {
	r.Helper()
	request := r.request(s)
	r.Reply(wire.Shell, request, "good_reply", struct{}{})
	if reply := must(s.Receive()); reply.ParentID != request.Header.ID {
		r.Fatalf("got a %s that answers something else", reply.Header.Type)
	}
}

func (r rig) wantHungUp(conn net.Conn) {
	r.Helper()
	_ = conn.SetReadDeadline(time.Now().Add(jupyter.Patience))
	if _, err := io.Copy(io.Discard, conn); errors.Is(err, os.ErrDeadlineExceeded) {
		r.Fatal("the connection is still open")
	}
}

func (r rig) encode(msgType string, content any) [][]byte {
	_, frames, err := must(wire.NewSession(r.connection)).Encode(msgType, nil, content)
	return must(frames, err)
}

type numbered struct {
	N       int
	Padding string
}

// fillQueue publishes until a subscriber's queue and the system's buffers are full.
func (r rig) fillQueue() (count int) {
	for ; !r.HasFullQueue(); count++ {
		r.Publish(nil, "stream", numbered{count, strings.Repeat("x", 64<<10)})
	}
	return count
}

func (r rig) wantFlood(s *jupyter.Socket, count int) {
	r.Helper()
	for n := range count {
		frames := must(s.ZMQ.RecvMsg()).Frames
		if content := frames[len(frames)-1]; !bytes.HasPrefix(content, fmt.Appendf(nil, `{"N":%d,`, n)) {
			r.Fatalf("message %d is %.20s", n, content)
		}
	}
	r.wantType(must(s.Receive()), "status")
}

func TestStalledSubscriberIsDroppedAndStarvesNobody(t *testing.T) {
	r := rigWith(t, wire.Limits{Stall: time.Millisecond})
	stalled := r.subscriber()
	for range 400 { // far more than a queue and the system's buffers hold
		r.WaitForSubscribers(nil)
		r.Publish(nil, "stream", numbered{Padding: strings.Repeat("x", 64<<10)})
	}
	r.wantHungUp(stalled.Conn)
	reading := r.subscriber()
	r.Publish(nil, "status", struct{}{})
	r.wantType(must(reading.Receive()), "status")
}

func TestSlowSubscriberLosesNothing(t *testing.T) {
	r := newRig(t)
	slow := r.subscriber()
	count := r.fillQueue()
	go func() {
		r.WaitForSubscribers(nil)
		r.Publish(nil, "status", struct{}{})
	}()
	r.wantFlood(slow, count)
}

func TestStalledClientBlocksNoReplies(t *testing.T) {
	r := newRig(t)
	request := r.request(r.dial(wire.Shell, "stalled"))
	for range 16 {
		r.Reply(wire.Shell, request, "big_reply", numbered{Padding: strings.Repeat("x", 1<<20)})
	}
	r.wantServed(r.dial(wire.Shell, "other"))
}

func TestSubscriberMissesNothingAfterItsWelcome(t *testing.T) {
	r := newRig(t)
	for range 50 {
		s := r.subscriber()
		r.Publish(nil, "first", struct{}{})
		r.wantType(must(s.Receive()), "first")
	}
}

func TestUnsubscribing(t *testing.T) {
	r := newRig(t)
	s := r.subscriber()
	if err := errors.Join(s.SendFrames([]byte{0}), s.SendFrames([]byte("\x01other"))); err != nil {
		t.Fatal(err)
	}
	if welcome := must(s.Receive()); string(welcome.Content) != `{"subscription":"other"}` {
		t.Fatalf("got %s", welcome.Content)
	}
	r.Publish(nil, "unwanted", struct{}{})
	r.close()
	if m, err := s.Receive(); err == nil {
		t.Errorf("got a message of type %s", m.Header.Type)
	}
}

func greeting() []byte {
	g := make([]byte, 64)
	copy(g, "\xff\x00\x00\x00\x00\x00\x00\x00\x00\x7f\x03\x00NULL")
	return g
}

func command(body string) []byte { return append([]byte{4, byte(len(body))}, body...) }

func hugeFrame(flags byte, size uint64) []byte {
	return binary.BigEndian.AppendUint64([]byte{flags | 2}, size)
}

func TestBrokenPeerIsDisconnectedAndHarmsNobody(t *testing.T) {
	ready := command("\x05READY\x0bSocket-Type\x00\x00\x00\x06DEALER")
	r := newRig(t)
	for name, sent := range map[string][]byte{
		"a browser":            []byte(strings.Repeat("GET / HTTP/1.1\r\n", 8)),
		"huge handshake":       slices.Concat(greeting(), hugeFrame(4, 1<<62)),
		"cut name":             slices.Concat(greeting(), command("\x05READY\x0bSock")),
		"cut value":            slices.Concat(greeting(), command("\x05READY\x0bSocket-Type\xff\xff\xff\xffDEALER")),
		"empty command":        slices.Concat(greeting(), command("")),
		"unknown socket type":  slices.Concat(greeting(), command("\x05READY\x0bSocket-Type\x00\x00\x00\x03WHO")),
		"data for a handshake": slices.Concat(greeting(), []byte{0, 1, 'x'}),
		"huge frame":           slices.Concat(greeting(), ready, hugeFrame(0, 1<<40)),
		"negative frame":       slices.Concat(greeting(), ready, hugeFrame(0, 1<<63)),
		"huge command":         slices.Concat(greeting(), ready, hugeFrame(4, 1<<20)),
		"endless frames":       slices.Concat(greeting(), ready, bytes.Repeat([]byte{1, 0}, 2000)),
	} {
		t.Log(name)
		for _, ch := range []wire.Channel{wire.Shell, wire.IOPub, wire.Heartbeat} {
			conn := r.dialRaw(ch)
			must(conn.Write(sent))
			r.wantHungUp(conn)
		}
	}
	r.wantServed(r.dial(wire.Shell, "good"))
}

func TestSilentConnectionBlocksNobody(t *testing.T) {
	r := newRig(t)
	r.dialRaw(wire.Shell)
	must(r.dialRaw(wire.Shell).Write(greeting()[:20]))
	r.wantServed(r.dial(wire.Shell, "good"))
}

func TestOnlyTheHandshakeHasADeadline(t *testing.T) {
	r := rigWith(t, wire.Limits{Handshake: 200 * time.Millisecond})
	var good *jupyter.Socket
	for good == nil { // on a busy machine a good client can miss the deadline too
		if s, err := jupyter.Dial(r.connection, wire.IOPub, ""); err == nil {
			defer s.Conn.Close()
			if _, err := s.Receive(); err == nil {
				good = s
			}
		}
	}
	silent, halfway := r.dialRaw(wire.Shell), r.dialRaw(wire.Shell)
	must(halfway.Write(greeting()[:20]))
	r.wantHungUp(silent)
	r.wantHungUp(halfway)
	r.Publish(nil, "status", struct{}{})
	r.wantType(must(good.Receive()), "status")
}

func TestPingIsAnsweredAndIsNoData(t *testing.T) {
	r := newRig(t)
	s := r.dial(wire.Shell, "pinger")
	must(s.Conn.Write(command("\x04PING\x00\x0acontext")))
	want := command("\x04PONGcontext")
	got := make([]byte, len(want))
	if must(io.ReadFull(s.Conn, got)); !bytes.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	r.wantServed(s)
}

func TestNewestConnectionOfAnIdentityGetsTheReply(t *testing.T) {
	r := newRig(t)
	old := r.dial(wire.Shell, "same")
	request := r.request(old)
	newest := r.dial(wire.Shell, "same")
	r.wantServed(newest)
	r.Reply(wire.Shell, request, "late_reply", struct{}{})
	r.wantType(must(newest.Receive()), "late_reply")
	r.wantServed(old) // and so it did not get the late reply too
}

func TestAskReachesTheClientThatSentTheRequest(t *testing.T) {
	r := rigWith(t, wire.Limits{Stdin: time.Millisecond})
	request := r.request(r.dial(wire.Shell, "asker"))
	r.dial(wire.Stdin, "bystander")
	if _, ok := r.Ask(request, "input_request", struct{}{}, nil); ok {
		t.Fatal("another client was asked")
	}
	stdin := r.dial(wire.Stdin, "asker")
	must(stdin.Send("hello", nil, struct{}{}))
	<-r.Inbox(wire.Stdin)
	if id, _ := r.Ask(request, "input_request", struct{}{}, nil); must(stdin.Receive()).Header.ID != id {
		t.Error("the prompt has another ID")
	}
}

func TestLastMessageBeforeCloseArrives(t *testing.T) {
	for range 20 {
		r := newRig(t)
		s := r.dial(wire.Shell, "leaver")
		r.Reply(wire.Shell, r.request(s), "shutdown_reply", struct{}{})
		r.close()
		r.wantType(must(s.Receive()), "shutdown_reply")
	}
}

func TestStaleSocketFileIsReplacedAndALiveOneIsNot(t *testing.T) {
	dir := must(os.MkdirTemp("", "")) // short, as a socket's path must be
	defer os.RemoveAll(dir)
	c := must(jupyter.NewConnection())
	c.Transport, c.IP = "ipc", filepath.Join(dir, "k")
	stale := must(net.Listen(c.Address(wire.Shell))).(*net.UnixListener)
	stale.SetUnlinkOnClose(false)
	_ = stale.Close()

	r := rigOn(t, c, wire.Limits{})
	if _, err := wire.ListenWith(c, wire.Limits{}); err == nil {
		t.Error("a second kernel took the sockets")
	}
	r.wantServed(r.dial(wire.Shell, "local"))
	r.close()
	if left := must(os.ReadDir(dir)); len(left) > 0 {
		t.Errorf("files are left: %v", left)
	}
}

func TestPortInUse(t *testing.T) {
	c := must(jupyter.NewConnection())
	defer must(net.Listen(c.Address(wire.Control))).Close()
	_, err := wire.ListenWith(c, wire.Limits{})
	if err == nil || !strings.Contains(err.Error(), "control") || !strings.Contains(err.Error(), strconv.Itoa(c.ControlPort)) {
		t.Errorf("got %v", err)
	}
}

func TestHeartbeatEchoes(t *testing.T) {
	s := newRig(t).dial(wire.Heartbeat, "")
	if err := s.SendFrames(nil, []byte("ping")); err != nil {
		t.Fatal(err)
	}
	if got := must(s.ZMQ.RecvMsg()).Frames; len(got) != 2 || string(got[1]) != "ping" {
		t.Errorf("got %q", got)
	}
}

func TestBadMessageIsDroppedAndItsConnectionLives(t *testing.T) {
	r := newRig(t)
	s := r.dial(wire.Shell, "sloppy")
	replayed := r.encode("once_request", struct{}{})
	send := func(frames [][]byte) {
		if err := s.SendFrames(frames...); err != nil {
			t.Fatal(err)
		}
	}
	send(replayed)
	r.wantType(r.arrival(), "once_request")

	changed := func(name string, frame int, to string) [][]byte {
		frames := r.encode(name, struct{}{})
		frames[frame] = []byte(to)
		return frames
	}
	stranger := r
	stranger.connection.Key = "guess"
	for _, frames := range [][][]byte{
		replayed,
		append([][]byte{[]byte("another route")}, replayed...),
		stranger.encode("wrong key", struct{}{}),
		changed("no delimiter", 0, ""),
		changed("unsigned", 1, ""),
		changed("tampered", 5, `{"code":"evil"}`),
		r.encode("too few frames", struct{}{})[:4],
		r.encode("content is no object", []int{1}),
		r.encode("", struct{}{}),
	} {
		send(frames)
		r.wantServed(s)
	}
}

func TestMessagePastTheLimitIsRefusedToItsSender(t *testing.T) {
	r := newRig(t)
	s := r.dial(wire.Shell, "verbose")
	frames := r.encode("large_request", numbered{Padding: strings.Repeat("x", wire.MaxMessageSize)})
	if err := s.SendFrames(frames...); err != nil {
		t.Fatal(err)
	}
	if m := r.arrival(); m.Content != nil || !strings.Contains(fmt.Sprint(m.Refusal), "32 MiB") {
		t.Errorf("the refusal is %v", m.Refusal)
	}
	frames[1] = []byte("forged")
	if err := s.SendFrames(frames...); err != nil {
		t.Fatal(err)
	}
	r.wantServed(s)
}
