package groupcommit

import (
	"fmt"
	"testing"
	"testing/synctest"
)

func TestJobsThatArriveDuringAGroupShareTheNext(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var groups [][]int
		proceed := make(chan struct{})
		q := New(func(group []int) {
			if groups = append(groups, group); group[0] == 3 {
				panic("broken")
			}
			<-proceed
		})
		for job := range 3 {
			go q.Do(job) //nolint:errcheck // Only a panic is an error.
			synctest.Wait()
		}
		close(proceed)
		synctest.Wait()
		if q.Do(3) == nil || q.Do(4) != nil {
			t.Error("a panic must fail its own group, and no other")
		}
		if got := fmt.Sprint(groups); got != "[[0] [1 2] [3] [4]]" {
			t.Errorf("the groups were %s", got)
		}
	})
}
