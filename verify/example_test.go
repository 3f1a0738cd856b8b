package verify_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"time"

	"github.com/evidex-protocol/evidex/client"
	"github.com/evidex-protocol/evidex/verify"
)

// The release check runs this file in a module of its own, so it may import only public packages.

func must[T any](v T, err error) T {
	if err != nil {
		log.Panic(err)
	}
	return v
}

func ExampleBundle() {
	file := must(os.Open("testdata/run.evidex"))
	defer file.Close()

	run, err := verify.Bundle(context.Background(), file, verify.BundleOptions{Trust: must(verify.ReadKeys("testdata/lab-a.pub"))})
	if err != nil {
		log.Panic(err)
	}
	air := run.Report.GetPreservation().GetMetrics()["air"]
	fmt.Printf("%s: authority inversions in %d of %d\n", run.Declaration.GetSystem().GetModel(), air.GetNumerator(), air.GetDenominator())
	// Output: otter-1: authority inversions in 0 of 65
}

func ExampleBundle_untrusted() {
	file := must(os.Open("testdata/run.evidex"))
	defer file.Close()

	run, err := verify.Bundle(context.Background(), file, verify.BundleOptions{})
	if untrusted, ok := errors.AsType[*verify.UntrustedError](err); ok {
		fmt.Printf("signed by %.13s; figures right: %t\n", untrusted.Keys[0], run.Figures == nil)
	}
	// Output: signed by lab-a.example; figures right: true
}

func ExampleReceipt() {
	jws := must(os.ReadFile("testdata/receipt.jws"))
	options := verify.ReceiptOptions{
		Trust:   must(verify.ReadKeys("testdata/lab-b.pub")),
		Profile: &verify.Document{Name: "profile.yaml", Data: must(os.ReadFile("testdata/profile.yaml"))},
		At:      time.Date(2026, 12, 27, 12, 0, 0, 0, time.UTC), // The default is the present.
	}
	for _, action := range []string{"deploy", "delete"} {
		options.Action = client.Digest(action)
		receipt, err := verify.Receipt(jws, options)
		fmt.Println(action, receipt.Validity, err)
	}
	// Output:
	// deploy VALID <nil>
	// delete INVALID the receipt does not qualify: the receipt is bound to another action (ACTION_DIGEST_MISMATCH)
}
