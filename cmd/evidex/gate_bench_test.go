package main

import (
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/evidex-protocol/evidex/client"
	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/server"
)

const benchProfile = `{"schema":"evidex.profile.v1","id":"p","system":{"model":"m"},"evidence":[{"class":"review"}]}`

// storeWithReceipts returns a data folder whose default journal has a policy, evidence at index 2, and
// that many receipts on it.
func storeWithReceipts(b *testing.B, receipts int) string {
	check := func(err error) {
		if err != nil {
			b.Fatal(err)
		}
	}
	ctx, data := b.Context(), b.TempDir()
	s, err := server.Open(ctx, server.Config{DataDir: data})
	check(err)
	defer s.Shutdown(context.Background()) //nolint:errcheck // The commands would fail on a store that it damaged.
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(err)
	go s.Serve(listener) //nolint:errcheck // A failure shows in the calls.
	c, err := client.Dial(listener.Addr().String(), client.Options{})
	check(err)
	defer c.Close()
	opened, err := c.OpenJournal(ctx, "")
	check(err)
	id := opened.GetRun().GetDeclaration().GetRunId()
	_, err = c.SetPolicy(ctx, &pb.SetPolicyRequest{JournalId: id, PolicyJson: `{"schema":"evidex.policy.v1","rules":[
		{"name":"r","principals":["local"],"any_action":true,"valid_for":"1h","receipts":[{"profile":` + benchProfile + `}]}]}`})
	check(err)
	review := &pb.OutsideWitness{EvidenceClass: "review", Digest: client.Digest("report"), Stance: pb.Stance_STANCE_SUPPORTS}
	_, err = c.CiteEvidence(ctx, &pb.CiteEvidenceRequest{JournalId: id, Witness: &pb.CiteEvidenceRequest_Outside{Outside: review}})
	check(err)
	for i := range receipts { // Every other one is for the action that is timed.
		_, err = c.Qualify(ctx, &pb.QualifyRequest{JournalId: id, Evidence: []uint64{2}, ProfileJson: benchProfile, ActionDigest: client.Digest(fmt.Sprint("deploy ", i%2*i))})
		check(err)
	}
	return data
}

// BenchmarkGateAndAuthorize runs each of those commands, and the journal's listing, as a new process on the embedded store, by turns on a journal
// of 1,000 receipts and on one of 10,000, and reports how much longer it takes on the second.
func BenchmarkGateAndAuthorize(b *testing.B) {
	stores, dir := []string{storeWithReceipts(b, 1000), storeWithReceipts(b, 10_000)}, b.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "p.json"), []byte(benchProfile), 0o600); err != nil {
		b.Fatal(err)
	}
	commands := [][]string{{"gate", "--profile", "p.json", "--evidence", "2", "-o", "r.jws", "--action", "deploy 0"}, {"authorize", "r.jws", "--action", "deploy 0"}, {"journal"}}
	var taken [3][2]time.Duration
	for b.Loop() {
		for size, data := range stores {
			for i, words := range commands {
				cmd := exec.Command("evidex", append(words, "--data", data)...)
				cmd.Dir = dir
				start := time.Now()
				if output, err := cmd.CombinedOutput(); err != nil {
					b.Fatalf("%v: %s", err, output)
				}
				taken[i][size] += time.Since(start)
			}
		}
	}
	for i, words := range commands {
		b.ReportMetric(taken[i][0].Seconds()*1000/float64(b.N), words[0]+"-ms")
		b.ReportMetric(float64(taken[i][1])/float64(taken[i][0]), words[0]+"-ratio")
	}
}
