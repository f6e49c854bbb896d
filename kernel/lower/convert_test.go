package lower

import (
	"runtime"
	"strings"
	"testing"
)

func TestConversionsAgreeWithTheCompiler(t *testing.T) {
	wide, half, text := uint64(1<<63+1<<39+1), -2.75, "h\xffé"
	expect(t, `import "unsafe"
		type Celsius float64
		type Text string
		type Tagged struct{ N int "tag" }
		func convert(wide uint64, half float64, text Text, list []int) {
			see(float32(wide), int8(wide), int(half), float64(Celsius(half)), []byte(text), []rune(text), string([]rune(text)), string(rune(wide>>56)))
			array := [2]int(list)
			(*[2]int)(list)[0] = 9
			see(array, list, struct{ N int }(Tagged{4}).N, *(*uint64)(unsafe.Pointer(&half))>>63)
		}
		func run() { convert(1<<63+1<<39+1, -2.75, "h\xffé", []int{1, 2, 3}) }`,
		float32(wide), int8(wide), int(half), half, []byte(text), []rune(text), string([]rune(text)), string(rune(wide>>56)),
		[2]int{1, 2}, []int{9, 2, 3}, 4, uint64(1))
}

// Go 1.27 has given this struct more fields, so the two are not laid out alike there.
func TestConversionToAStructThatHasGrownIsRefused(t *testing.T) {
	_, err := NewProgram().Lower(checked(t, `import "crypto/tls"
		type Mine struct{ TLSConfig *tls.Config; EnableSessionEvents bool }
		func convert(m *Mine) *tls.QUICConfig { return (*tls.QUICConfig)(m) }`, nil))
	if grown := !strings.HasPrefix(runtime.Version(), "go1.26"); grown != (err != nil) {
		t.Errorf("built by %s, the error is %v", runtime.Version(), err)
	}
}
