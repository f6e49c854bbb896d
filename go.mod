module github.com/loopbook/loopbook

go 1.26
