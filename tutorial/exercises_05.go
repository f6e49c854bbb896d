package tutorial

func replayExercises() []Exercise { return nil }
