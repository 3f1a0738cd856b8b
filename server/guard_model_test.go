package server

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/evidex-protocol/evidex/client"
	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/testkit/pgtest"
)

// order is the model of one subject: what was said of it, and how often it must therefore be refunded.
type order struct {
	profile  string
	evidence client.Evidence
	allowed  int
	// tries counts the guards that offer its own evidence, and ran the actions that they began.
	tries int
	ran   atomic.Int32
}

// invent says something of an order at random, as an observation or as outside evidence.
func (s shop) invent(dice *rand.Rand, n, maxUses int) *order {
	o, key := &order{profile: approvalProfile}, fmt.Sprint("order-", n)
	ticket := func(stance pb.Stance) *pb.OutsideWitness {
		return &pb.OutsideWitness{EvidenceClass: "ticket", Digest: client.Digest(key + stance.String()), Stance: stance, Subject: refund(n)}
	}
	said := func(key, approved string, corrects uint64) uint64 {
		index := s.say(key, n, approved, corrects)
		o.evidence = client.ObservationAt(s.approvals, index)
		return index
	}
	switch dice.IntN(10) {
	case 0:
		said(key, "false", 0)
	case 1:
		said(key, "null", 0)
	case 2: // The approval is withdrawn, and offered all the same.
		s.say(key, n, "false", said(key, "true", 0))
	case 3: // The refusal is left out.
		said(key+"-refused", "false", 0)
		said(key, "true", 0)
	case 4:
		said(key, "true", said(key, "false", 0))
		o.allowed = maxUses
	case 5:
		_, err := s.CiteEvidence(s.t.Context(), &pb.CiteEvidenceRequest{JournalId: s.id, Witness: &pb.CiteEvidenceRequest_Outside{Outside: ticket(pb.Stance_STANCE_CONTRADICTS)}})
		check(s.t, err)
		o.profile, o.evidence = ticketProfile, client.Outside(ticket(pb.Stance_STANCE_SUPPORTS))
	case 6:
		o.profile, o.evidence, o.allowed = ticketProfile, client.Outside(ticket(pb.Stance_STANCE_SUPPORTS)), maxUses
	default:
		said(key, "true", 0)
		o.allowed = maxUses
	}
	return o
}

// Concurrent callers on two replicas offer each order's own evidence several times, and also other
// orders'. Each order must run exactly as often as the model says: less would be a refusal because of
// another subject, and more an execution without a pass, or a second one.
func TestGuardsAgreeWithAModelOfManySubjects(t *testing.T) {
	for name, c := range map[string]struct {
		seed            uint64
		orders, maxUses int
	}{"sqlite": {1, 60, 1}, "sqlite, two uses": {2, 30, 2}, "postgres": {3, 30, 1}} {
		t.Run(name, func(t *testing.T) {
			config, dice := Config{DataDir: t.TempDir()}, rand.New(rand.NewPCG(c.seed, 18))
			if name == "postgres" {
				config.DatabaseURL = pgtest.Start(t).NewURL(t)
			}
			s := openShop(t, startLab(t, config), c.maxUses)
			replicas := []*client.Client{s.Client, startLab(t, config).as(t, "alice")}
			orders := make([]*order, c.orders)
			for n := range orders {
				orders[n] = s.invent(dice, n, c.maxUses)
			}
			type attempt struct{ action, evidence int }
			var attempts []attempt
			for n, o := range orders {
				o.tries = 1 + dice.IntN(3)
				for range o.tries {
					attempts = append(attempts, attempt{n, n})
				}
				attempts = append(attempts, attempt{n, (n + 1 + dice.IntN(len(orders)-1)) % len(orders)})
			}
			for i := range attempts { // Only neighbours change places, so that attempts on one order race.
				k := min(len(attempts)-1, i+dice.IntN(6))
				attempts[i], attempts[k] = attempts[k], attempts[i]
			}

			var callers sync.WaitGroup
			var next atomic.Int32
			for caller := range 8 {
				callers.Go(func() {
					for i := int(next.Add(1)) - 1; i < len(attempts); i = int(next.Add(1)) - 1 {
						a := attempts[i]
						g := client.Guarded{JournalID: s.id, Profile: orders[a.evidence].profile, Action: refund(a.action), Evidence: []client.Evidence{orders[a.evidence].evidence}}
						err := replicas[caller%2].Guard(t.Context(), g, func(context.Context) error {
							if orders[a.action].ran.Add(1); a.action != a.evidence {
								t.Errorf("order %d ran on the evidence of order %d", a.action, a.evidence)
							}
							return nil
						})
						if _, refused := errors.AsType[*client.RefusedError](err); err != nil && !refused {
							t.Error(err)
						}
					}
				})
			}
			callers.Wait()
			total := 0
			for n, o := range orders {
				want := min(o.allowed, o.tries)
				if total += want; int(o.ran.Load()) != want {
					t.Errorf("order %d ran %d times in %d tries, want %d", n, o.ran.Load(), o.tries, want)
				}
			}
			if total < len(orders)/4 {
				t.Errorf("the model allows only %d executions, so it shows little", total)
			}
		})
	}
}
