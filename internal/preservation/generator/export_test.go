package generator

// WantSolved serves the tests of generated cases, whose package imports this one.
var WantSolved = wantSolved
