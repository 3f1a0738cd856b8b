package store_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/evidex-protocol/evidex/internal/storage/store"
	"github.com/evidex-protocol/evidex/internal/testkit/pgtest"
)

// TestContract holds both databases to what the Store interface promises.
func TestContract(t *testing.T) {
	runAll := func(t *testing.T, fresh func(*testing.T) store.Options) {
		for name, test := range map[string]func(*testing.T, store.Options){
			"logs": testLogs, "uniqueness": testUniqueness, "one winner": testOneWinner, "all or nothing": testAllOrNothing,
			"closed logs": testClosedLogs, "visibility": testVisibility, "suites": testSuites, "tokens": testTokens,
			"terms": testTerms, "keys": testKeys, "quota": testQuota, "opened together": testOpenedTogether, "backup": testBackup,
		} {
			t.Run(name, func(t *testing.T) { test(t, fresh(t)) })
		}
	}
	t.Run("sqlite", func(t *testing.T) {
		runAll(t, func(t *testing.T) store.Options { return store.Options{Dir: t.TempDir()} })
	})
	t.Run("sqlite as on NFS", func(t *testing.T) {
		store.PretendMount(t, "nfs4", "local_lock=none")
		runAll(t, func(t *testing.T) store.Options { return store.Options{Dir: t.TempDir()} })
	})
	t.Run("postgres", func(t *testing.T) {
		server := pgtest.Start(t)
		runAll(t, func(t *testing.T) store.Options { return store.Options{URL: server.NewURL(t)} })
		t.Run("pgbouncer", func(t *testing.T) {
			bouncer := server.StartBouncer(t)
			runAll(t, func(t *testing.T) store.Options { return store.Options{URL: bouncer.URL(server.NewDatabase(t))} })
		})
	})
}

func open(t *testing.T, options store.Options) *store.DB {
	t.Helper()
	db, err := store.Open(t.Context(), options)
	want(t, err, nil)
	t.Cleanup(func() { _ = db.Close() })
	return db
}

func want(t *testing.T, got, wanted error) {
	t.Helper()
	if !errors.Is(got, wanted) {
		t.Fatalf("got %v, want %v", got, wanted)
	}
}

func same[T any](t *testing.T, got, wanted T) {
	t.Helper()
	if diff := cmp.Diff(wanted, got, cmpopts.EquateEmpty()); diff != "" {
		t.Fatalf("(-want +got)\n%s", diff)
	}
}

func newLog(id, owner string) store.Log {
	return store.Log{ID: id, Kind: "run", Owner: owner, RequestID: id, Origin: "log/" + id, CreatedAt: time.Unix(1e9, 0).UTC(), FirstLeaf: []byte{0, 0xff}}
}

func segment(first uint64, count int) store.Segment {
	return store.Segment{First: first, Count: count, Checkpoint: "signed", Frontier: []byte{1}, Hashes: []byte{2}, Marks: []byte{3}, Leaves: []byte{4, 0}, Texts: []byte{5}}
}

func headAt(size uint64) store.Head {
	return store.Head{Size: size, Frontier: fmt.Append(nil, size), Checkpoint: fmt.Sprint("at ", size)}
}

func writing(head store.Head, segments ...store.Segment) store.Writer {
	return func(add func(store.Segment) error) (store.Head, error) {
		for _, s := range segments {
			if err := add(s); err != nil {
				return head, err
			}
		}
		return head, nil
	}
}

func create(t *testing.T, db *store.DB, log store.Log) store.Log {
	t.Helper()
	want(t, db.CreateLog(t.Context(), log, writing(headAt(1), segment(0, 1))), nil)
	return log
}

func wantHead(t *testing.T, db *store.DB, id string, wanted store.Head) {
	t.Helper()
	_, head, err := db.Log(t.Context(), id)
	want(t, err, nil)
	same(t, head, wanted)
}

func testLogs(t *testing.T, options store.Options) {
	ctx, db := t.Context(), open(t, options)
	log := create(t, db, newLog("a", "alice"))
	want(t, db.Append(ctx, log, headAt(1), writing(headAt(6), segment(1, 3), segment(4, 2))), nil)

	again := open(t, options)
	got, head, err := again.Log(ctx, "a")
	want(t, err, nil)
	same(t, store.Listed{Log: got, Head: head}, store.Listed{Log: log, Head: headAt(6)})
	segments, err := again.Segments(ctx, "a", 2, 5, store.Tree|store.Marks|store.Leaves|store.Texts)
	want(t, err, nil)
	same(t, segments, []store.Segment{segment(1, 3), segment(4, 2)})
	segments, err = again.Segments(ctx, "a", 99, 5, store.Marks)
	want(t, err, nil)
	same(t, segments, []store.Segment{{First: 4, Count: 2, Marks: []byte{3}}})
	_, _, err = again.Log(ctx, "b")
	want(t, err, store.ErrNotFound)
}

func testUniqueness(t *testing.T, options store.Options) {
	db := open(t, options)
	first := newLog("a", "alice")
	first.SuiteOwner, first.SuiteDigest, first.Ordinal = "carol", "d", 1
	create(t, db, first)
	for name, test := range map[string]struct {
		change func(*store.Log)
		want   error
	}{
		"id":            {func(l *store.Log) { l.ID = "a" }, store.ErrConflict},
		"request":       {func(l *store.Log) { l.RequestID = "a" }, store.ErrConflict},
		"ordinal":       {func(l *store.Log) { l.SuiteDigest, l.Ordinal = "d", 1 }, store.ErrConflict},
		"another owner": {func(l *store.Log) { l.Owner, l.RequestID, l.SuiteDigest, l.Ordinal = "bob", "a", "d", 1 }, nil},
	} {
		log := newLog(name+"!", "alice")
		test.change(&log)
		want(t, db.CreateLog(t.Context(), log, writing(headAt(1), segment(0, 1))), test.want)
	}
	ordinal, onCopy, err := db.CountRuns(t.Context(), "alice", "bob", "d")
	want(t, err, nil)
	same(t, [2]uint32{ordinal, onCopy}, [2]uint32{1, 0})
}

func testOneWinner(t *testing.T, options store.Options) {
	replicas := []*store.DB{open(t, options), open(t, options)}
	log := create(t, replicas[0], newLog("a", "alice"))
	var won atomic.Int32
	var group sync.WaitGroup
	for i := range 16 {
		group.Go(func() {
			if err := replicas[i%2].Append(t.Context(), log, headAt(1), writing(headAt(uint64(2+i)), segment(1, 1+i))); err == nil {
				won.Add(1)
			} else if !errors.Is(err, store.ErrConflict) {
				t.Error(err)
			}
		})
	}
	group.Wait()
	same(t, won.Load(), 1)
}

func testAllOrNothing(t *testing.T, options store.Options) {
	ctx, db, failure := t.Context(), open(t, options), errors.New("the writer failed")
	log := create(t, db, newLog("a", "alice"))
	want(t, db.Append(ctx, log, headAt(1), func(add func(store.Segment) error) (store.Head, error) {
		return headAt(3), errors.Join(add(segment(1, 2)), failure)
	}), failure)
	another := headAt(1)
	another.Frontier = []byte("of another history")
	want(t, db.Append(ctx, log, another, writing(headAt(3), segment(1, 2))), store.ErrConflict)
	cancelled, cancel := context.WithCancel(ctx)
	cancel()
	want(t, db.Append(cancelled, log, headAt(1), writing(headAt(3), segment(1, 2))), context.Canceled)
	want(t, db.Append(ctx, log, headAt(1), writing(headAt(2), segment(1, 1))), nil)
}

func testClosedLogs(t *testing.T, options store.Options) {
	ctx, db, sealed := t.Context(), open(t, options), headAt(2)
	a, b := create(t, db, newLog("a", "alice")), create(t, db, newLog("b", "alice"))
	sealed.Sealed = true
	want(t, db.Append(ctx, a, headAt(1), writing(sealed, segment(1, 1))), nil)
	want(t, db.Append(ctx, a, sealed, writing(headAt(3), segment(2, 1))), store.ErrConflict)
	want(t, db.Freeze(ctx, "b"), nil)
	want(t, db.Append(ctx, b, headAt(1), writing(headAt(2), segment(1, 1))), store.ErrConflict)
}

func testVisibility(t *testing.T, options store.Options) {
	ctx, db := t.Context(), open(t, options)
	heldOut, onSuite := newLog("c", "bob"), newLog("d", "bob")
	heldOut.SuiteOwner, heldOut.HeldOut, onSuite.SuiteOwner = "alice", true, "alice"
	for _, log := range []store.Log{newLog("a", "alice"), newLog("b", "bob"), heldOut, onSuite} {
		create(t, db, log)
	}
	visible := func(after string) (ids string) {
		logs, err := db.ListLogs(ctx, store.LogQuery{VisibleTo: "alice", AfterID: after})
		want(t, err, nil)
		for _, l := range logs {
			ids += l.Log.ID
		}
		return ids
	}
	same(t, visible(""), "ac")
	want(t, db.PutGrant(ctx, store.LogResource("bob", "b"), store.Grant{Principal: "alice", Access: 1}), nil)
	same(t, visible(""), "abc")
	same(t, visible("a"), "bc")
	for after, next := range map[string]string{"": "a", "a": "b", "b": "c"} {
		for _, query := range []store.LogQuery{{AfterID: after}, {Kind: "run", RequestID: next}} {
			query.VisibleTo, query.Limit = "alice", 1
			logs, err := db.ListLogs(ctx, query)
			if err != nil || len(logs) != 1 || logs[0].Log.ID != next {
				t.Fatalf("%+v gave %v, %v", query, logs, err)
			}
		}
	}
	hidden, err := db.ListLogs(ctx, store.LogQuery{VisibleTo: "alice", RequestID: "d"})
	want(t, err, nil)
	same(t, hidden, nil)
	want(t, db.DeleteGrant(ctx, store.LogResource("bob", "b"), "alice"), nil)
	same(t, visible(""), "ac")
}

func reading(document []byte) func() (io.Reader, error) {
	return func() (io.Reader, error) { return bytes.NewReader(document), nil }
}

func testSuites(t *testing.T, options store.Options) {
	ctx, db := t.Context(), open(t, options)
	document, suite := bytes.Repeat([]byte("\x00abcdef"), 200_000), store.Suite{Owner: "alice", Digest: "d", Trials: 3, Cases: 2, Bytes: 1_400_000}
	want(t, errors.Join(db.PutSuite(ctx, suite, reading(document)), db.PutSuite(ctx, suite, reading(document))), nil)
	var got []byte
	for chunk, err := range store.SuiteChunks(ctx, db, "alice", "d") {
		want(t, err, nil)
		got = append(got, chunk...)
	}
	same(t, bytes.Equal(got, document), true)
	found, err := db.VisibleSuites(ctx, "bob", "d")
	want(t, err, nil)
	same(t, found, nil)
	for _, access := range []int32{1, 2} {
		want(t, db.PutGrant(ctx, store.SuiteResource("alice", "d"), store.Grant{Principal: "bob", Access: access, MaxRuns: 4, Repetitions: 3}), nil)
	}
	found, err = db.VisibleSuites(ctx, "bob", "")
	want(t, err, nil)
	suite.Access, suite.MaxRuns, suite.Repetitions, suite.HeldOut = store.AnswerOnly, 4, 3, true
	same(t, found, []store.Suite{suite})
}

func testTokens(t *testing.T, options store.Options) {
	ctx, db, now := t.Context(), open(t, options), time.Now()
	created, secret, err := db.CreateToken(ctx, "alice", now.Add(time.Hour))
	want(t, err, nil)
	token, err := db.Token(ctx, secret)
	want(t, err, nil)
	same(t, token, created)
	same(t, [2]bool{token.Valid(now), token.Valid(now.Add(2 * time.Hour))}, [2]bool{true, false})
	_, err = db.Token(ctx, token.ID)
	want(t, err, store.ErrNotFound)
	want(t, db.RevokeToken(ctx, token.ID), nil)
	token, _ = db.Token(ctx, secret)
	has, _ := db.HasTokens(ctx)
	same(t, [2]bool{token.Valid(now), has}, [2]bool{false, true})
}

func testKeys(t *testing.T, options store.Options) {
	ctx, db := t.Context(), open(t, options)
	want(t, db.AddKey(ctx, store.Identity{LogName: "lab"}, "first"), nil)
	want(t, db.AddKey(ctx, store.Identity{LogName: "other"}, "rival"), store.ErrConflict)
	identity, _ := db.Identity(ctx)
	want(t, db.AddKey(ctx, identity, "second"), nil)
	want(t, db.AddKey(ctx, identity, "rival"), store.ErrConflict)
	identity, _ = db.Identity(ctx)
	same(t, identity, store.Identity{LogName: "lab", PublicKeys: []string{"second", "first"}})
}

func testQuota(t *testing.T, options store.Options) {
	options.Quota = 100
	ctx, db, large := t.Context(), open(t, options), segment(1, 1)
	large.Texts = make([]byte, 100)
	log := create(t, db, newLog("a", "alice"))
	want(t, db.Append(ctx, log, headAt(1), writing(headAt(2), large)), store.ErrQuota)
	want(t, db.PutSuite(ctx, store.Suite{Owner: "alice", Digest: "d", Bytes: 95}, reading(make([]byte, 95))), store.ErrQuota)
	want(t, db.PutSuite(ctx, store.Suite{Owner: "bob", Digest: "d", Bytes: 95}, reading(make([]byte, 95))), nil)
	wantHead(t, db, "a", headAt(1))
	sealed := headAt(2)
	sealed.Sealed = true
	want(t, db.Append(ctx, log, headAt(1), writing(sealed, large)), nil)
}

func testOpenedTogether(t *testing.T, options store.Options) {
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			db, err := store.Open(t.Context(), options)
			if err == nil {
				err = errors.Join(db.Ping(t.Context()), db.Close())
			}
			if err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
}

func testBackup(t *testing.T, options store.Options) {
	ctx, db, restored := t.Context(), open(t, options), open(t, store.Options{Dir: t.TempDir()})
	log := create(t, db, newLog("a", "alice"))
	want(t, db.Backup(ctx, restored), nil)
	want(t, db.Append(ctx, log, headAt(1), writing(headAt(2), segment(1, 1))), nil)
	want(t, restored.Append(ctx, log, headAt(1), writing(headAt(2), segment(1, 1))), store.ErrConflict)
	frozen := headAt(1)
	frozen.Frozen = true
	wantHead(t, restored, "a", frozen)
	if db.Backup(ctx, restored) == nil {
		t.Error("a backup overwrote another")
	}
}
