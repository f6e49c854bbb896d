#include "textflag.h"

// The linker marks where it put each part of the program.
DATA ·segments+0(SB)/8, $runtime·types(SB)
DATA ·segments+8(SB)/8, $runtime·etypes(SB)
DATA ·segments+16(SB)/8, $runtime·data(SB)
DATA ·segments+24(SB)/8, $runtime·edata(SB)
DATA ·segments+32(SB)/8, $runtime·bss(SB)
DATA ·segments+40(SB)/8, $runtime·ebss(SB)
GLOBL ·segments(SB), NOPTR, $48
