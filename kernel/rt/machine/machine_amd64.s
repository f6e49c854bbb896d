#include "textflag.h"
#include "entries.h"

// DX carries a func value into its code, and R12 is scratch. Nothing else is
// touched, so arguments and results pass through whatever their types.
TEXT relay<>(SB), NOSPLIT|NOFRAME, $0-0
	MOVQ 8(DX), DX
	MOVQ (DX), R12
	JMP  R12

#define ENTRY(i) PCALIGN $16; MOVQ ·entryTargets+((i)*8)(SB), DX; MOVQ (DX), R12; JMP R12

TEXT entries<>(SB), NOSPLIT|NOFRAME, $0-0
	ALL_ENTRIES

TEXT ·relayCode(SB), NOSPLIT|NOFRAME, $0-8
	LEAQ relay<>(SB), AX
	MOVQ AX, ret+0(FP)
	RET

TEXT ·entryCode(SB), NOSPLIT|NOFRAME, $0-16
	LEAQ entries<>(SB), AX
	MOVQ index+0(FP), BX
	SHLQ $4, BX
	ADDQ BX, AX
	MOVQ AX, ret+8(FP)
	RET

// A goroutine's record begins with the two ends of its stack.
#define STACK_BASE(r) MOVQ (TLS), r; MOVQ 8(r), r

// Skips one frame, which may be a wrapper that is gone when this returns.
TEXT ·callerFrame(SB), NOSPLIT|NOFRAME, $0-8
	STACK_BASE(AX)
	SUBQ (BP), AX
	MOVQ AX, ret+0(FP)
	RET

TEXT ·parentFrame(SB), NOSPLIT|NOFRAME, $0-16
	STACK_BASE(AX)
	MOVQ AX, BX
	SUBQ frame+0(FP), BX
	SUBQ (BX), AX
	MOVQ AX, ret+8(FP)
	RET

TEXT ·stackInteger(SB), NOSPLIT|NOFRAME, $0-16
	STACK_BASE(AX)
	SUBQ at+0(FP), AX
	MOVQ (AX), AX
	MOVQ AX, ret+8(FP)
	RET

TEXT ·stackPointer(SB), NOSPLIT|NOFRAME, $0-16
	JMP ·stackInteger(SB)
