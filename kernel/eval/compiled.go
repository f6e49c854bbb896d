package eval

func (s *Session) compileTests(*origin, testFlags, map[string][]*declaration) *Failure {
	return plainFailure("error", "-bench and -race need the compiler, which %test cannot call yet")
}
