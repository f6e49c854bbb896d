// Package chargeonce checks the exercise charge-once.
package chargeonce

import (
	"errors"
	"fmt"

	"github.com/loopbook/loopbook/loop"
	"github.com/loopbook/loopbook/loop/durable"
	"github.com/loopbook/loopbook/tutorial/trial"
)

type step = func(cents int, charge func(key string, cents int)) loop.Coro

// The charges of each order. Two are alike, so the amount cannot serve as the key.
var amounts = []int{500, 500, 120}

// Check wants each charge of each order to go through once, wherever it crashes.
func Check(tr *trial.Trial, chargeStep step) {
	b := &bank{tr: tr, store: tr.NewStore(), chargeStep: chargeStep, owners: map[string]purchase{}, keys: map[purchase]string{}}
	for n, crashed := 1, true; crashed; n++ {
		tr.Case("an order with charges of %v cents, which crashes just before checkpoint %d and is run again", amounts, n)
		crashed = b.order(durable.CrashBefore(n))
		tr.Case("another order with charges of %v cents, which crashes just after checkpoint %d and is run again", amounts, n)
		b.order(durable.CrashAfter(n))
	}
}

// A purchase is one of the charges of one order, both counted from 1.
type purchase struct{ order, charge int }

// A bank knows which purchase each charge is for, and so what its key does.
type bank struct {
	tr         *trial.Trial
	store      *durable.Store
	chargeStep step

	orders int
	owners map[string]purchase
	keys   map[purchase]string
}

// order runs a new order up to a crash, and then to its end.
func (b *bank) order(crash durable.WorkflowOption) (crashed bool) {
	b.orders++
	body := func(t *loop.Task) error {
		for i, cents := range amounts {
			p := purchase{b.orders, i + 1}
			if err := t.Await(b.chargeStep(cents, func(key string, cents int) { b.charge(p, key, cents) })); err != nil {
				return err
			}
			if _, made := b.keys[p]; !made {
				b.tr.Fail("The step for charge %d ended, and `charge` had not been called.", p.charge)
			}
		}
		return nil
	}
	id := fmt.Sprint("order-", b.orders)
	crashed = errors.Is(b.tr.Run(b.store.Workflow(id, body, crash)).Err, durable.ErrCrashed)
	b.tr.Equal("how the second run ends", b.tr.Run(b.store.Workflow(id, body)).Err, nil)
	return crashed
}

func (b *bank) charge(p purchase, key string, cents int) {
	b.tr.Equal("the cents charged", cents, amounts[p.charge-1])
	if earlier, repeat := b.keys[p]; repeat && key != earlier {
		b.tr.Fail("Charge %d was made with the key %q, and again with a new key, %q. The bank took the money twice.", p.charge, earlier, key)
	}
	if owner, seen := b.owners[key]; seen && owner != p {
		b.tr.Fail("Two charges share the key %q: charge %d of order %d, and charge %d of order %d. The bank ignored the second.",
			key, owner.charge, owner.order, p.charge, p.order)
	}
	b.keys[p], b.owners[key] = key, p
}
