package machine

// Arguments lie just above the caller's frame pointer and link register.
func argumentBase(f Frame) Frame { return parentFrame(f) }
