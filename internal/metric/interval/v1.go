package interval

// A Method gives the interval of a rate, as Rate does.
type Method func([]Cluster) (lower, upper float64)

// For returns the method of the scorer version that a run declares. Any but 1 has Rate.
func For(scorer uint32) Method {
	if scorer == 1 {
		return rateV1
	}
	return Rate
}

// rateV1 is Wilson's interval at an effective size, estimated from the spread between the clusters
// and two imagined ones. It is not monotone, and serves only the runs that declare it.
func rateV1(clusters []Cluster) (lower, upper float64) {
	units, squares := sizes(clusters)
	if units == 0 {
		return 0, 1
	}
	var hits float64
	for _, c := range clusters {
		hits += c.Hits
	}
	size := squares / units
	padded := units + 2*size
	q := (hits + size) / padded
	spread := size * size * (q*q + (1-q)*(1-q))
	for _, c := range clusters {
		residual := c.Hits - q*c.Units
		spread += residual * residual
	}
	p, n := hits/units, units*min(1, q*(1-q)*padded/spread)
	upper = 1
	if corrected := p + 1/(2*n); corrected < 1 {
		upper = min(1, wilson(corrected, n, +1))
	}
	return wilsonLower(p, n), upper
}
