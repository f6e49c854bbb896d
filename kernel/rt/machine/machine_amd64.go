package machine

// Arguments lie just above the function's own frame pointer and return address.
func argumentBase(f Frame) Frame { return f }
