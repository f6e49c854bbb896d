package story

// asyncioTerms has what a Python program writes in place of package loop's names.
var asyncioTerms = map[string]string{
	"Sleep": "sleep", "Shield": "shield", "Gather": "gather", "Group": "TaskGroup", "AsCompleted": "as_completed",
	"Wait(AllDone)": "wait(ALL_COMPLETED)", "Wait(FirstDone)": "wait(FIRST_COMPLETED)", "Wait(FirstError)": "wait(FIRST_EXCEPTION)",
	"WaitFor": "timeout", "TaskDone": "task_done", "Blocking": "thread", "ErrCancelled": "CancelledError",
}

// term spells one of package loop's names as the run's program does.
func (c *cast) term(name string) string {
	if c.asyncio {
		return asyncioTerms[name]
	}
	return name
}

// either picks the words for goroutines, or for Python's threads.
func (c *cast) either(inGo, inPython string) string {
	if c.asyncio {
		return inPython
	}
	return inGo
}
