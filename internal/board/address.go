package board

import (
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"regexp"
	"strings"

	"github.com/loopbook/loopbook/internal/phrase"
)

// plainURL holds nothing that a shell would act on inside double quotes.
var plainURL = regexp.MustCompile(`^https?://[\w.:\[\]-]+(/[\w.~/-]*)?$`)

// PublicURL checks an address that the instructor gives for learners to use.
func PublicURL(address string) (string, error) {
	if !plainURL.MatchString(address) {
		return "", fmt.Errorf("%q is not a plain address such as https://example.org/board", address)
	}
	return strings.TrimRight(address, "/"), nil
}

// URLsOf returns the addresses at which a listener can be reached, the likeliest first.
func URLsOf(listener net.Listener) (urls []string) {
	at := listener.Addr().(*net.TCPAddr).AddrPort()
	hosts := []netip.Addr{at.Addr().Unmap()}
	if hosts[0].IsUnspecified() {
		hosts = append(networkAddresses(), netip.MustParseAddr("127.0.0.1"))
	}
	for _, host := range hosts {
		urls = append(urls, "http://"+netip.AddrPortFrom(host, at.Port()).String())
	}
	return urls
}

func networkAddresses() (addresses []netip.Addr) {
	all, _ := net.InterfaceAddrs() // loopback remains
	for _, a := range all {
		if p, err := netip.ParsePrefix(a.String()); err == nil && p.Addr().Is4() && p.Addr().IsGlobalUnicast() {
			addresses = append(addresses, p.Addr())
		}
	}
	return addresses
}

// RoomURL is what learners join, and where the page without names is.
func (b *Board) RoomURL() string { return b.URL + "/" + b.room.Code }

// InstructorURL opens the page with names and controls.
func (b *Board) InstructorURL() string { return b.RoomURL() + "/?token=" + b.room.Token }

// JoinCommand is what a learner types, in any shell.
func (b *Board) JoinCommand() string { return strings.Join(b.joinParts(), " ") }

func (b *Board) joinParts() []string {
	parts := []string{"loopbook lab"}
	if b.From != "" {
		parts = append(parts, "--from "+ShellWord(b.From))
	}
	if language := phrase.Current(); language != phrase.English {
		parts = append(parts, "--lang "+language.Tag())
	}
	return append(parts, "--join "+ShellWord(b.RoomURL()), `--name "`+namePlaceholder()+`"`)
}

var bareWord = regexp.MustCompile(`^[\w.:/-]+$`)

// ShellWord quotes text if it needs that. It suits any shell if [PublicURL] or [CheckFrom] has passed it.
func ShellWord(text string) string {
	if bareWord.MatchString(text) {
		return text
	}
	return `"` + text + `"`
}

// CheckFrom refuses a course's name that some shell would act on inside double quotes.
func CheckFrom(name string) error {
	if found := regexp.MustCompile("[\"“”„$`%!\\\\\\pC]|^~").FindString(name); found != "" {
		return fmt.Errorf("learners could not type %q in every shell, because of its %q; give --from a plain name such as mine.zip", name, found)
	}
	return nil
}

// IsLocal reports whether only this machine can use the board's URL.
func (b *Board) IsLocal() bool {
	u, err := url.Parse(b.URL)
	return err == nil && (u.Hostname() == "localhost" || net.ParseIP(u.Hostname()).IsLoopback())
}
