package lower

import "golang.org/x/tools/go/ssa"

func (f *function) inCompilerOrder(b *ssa.BasicBlock) []ssa.Instruction { return b.Instrs }
