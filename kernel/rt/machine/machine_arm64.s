#include "textflag.h"
#include "entries.h"

// R26 carries a func value into its code; R16 and R27 are scratch. Nothing else
// is touched, so arguments and results pass through whatever their types.
TEXT relay<>(SB), NOSPLIT|NOFRAME, $0-0
	MOVD 8(R26), R26
	MOVD (R26), R16
	JMP  (R16)

#define ENTRY(i) PCALIGN $32; MOVD ·entryTargets+((i)*8)(SB), R26; MOVD (R26), R16; JMP (R16)

TEXT entries<>(SB), NOSPLIT|NOFRAME, $0-0
	ALL_ENTRIES

TEXT ·relayCode(SB), NOSPLIT|NOFRAME, $0-8
	MOVD $relay<>(SB), R0
	MOVD R0, ret+0(FP)
	RET

TEXT ·entryCode(SB), NOSPLIT|NOFRAME, $0-16
	MOVD $entries<>(SB), R0
	MOVD index+0(FP), R1
	ADD  R1<<5, R0
	MOVD R0, ret+8(FP)
	RET

// A goroutine's record begins with the two ends of its stack.
#define STACK_BASE(r) MOVD 8(g), r

// Skips one frame, which may be a wrapper that is gone when this returns.
TEXT ·callerFrame(SB), NOSPLIT|NOFRAME, $0-8
	STACK_BASE(R0)
	MOVD (R29), R1
	SUB  R1, R0
	MOVD R0, ret+0(FP)
	RET

TEXT ·parentFrame(SB), NOSPLIT|NOFRAME, $0-16
	STACK_BASE(R0)
	MOVD frame+0(FP), R1
	SUB  R1, R0, R1
	MOVD (R1), R1
	SUB  R1, R0
	MOVD R0, ret+8(FP)
	RET

TEXT ·stackInteger(SB), NOSPLIT|NOFRAME, $0-16
	STACK_BASE(R0)
	MOVD at+0(FP), R1
	SUB  R1, R0
	MOVD (R0), R0
	MOVD R0, ret+8(FP)
	RET

TEXT ·stackPointer(SB), NOSPLIT|NOFRAME, $0-16
	JMP ·stackInteger(SB)
