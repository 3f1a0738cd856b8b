package interval

import "math"

// Moments gathers independent numbers, for their mean and its 95% interval.
type Moments struct {
	Count uint64
	sum   float64
	// squares sums the squared distances from the mean.
	squares float64
}

// Add takes one more number.
func (m *Moments) Add(x float64) {
	if m.Count > 0 {
		n, distance := float64(m.Count), x-m.Mean()
		m.squares += distance * distance * n / (n + 1)
	}
	m.Count, m.sum = m.Count+1, m.sum+x
}

// Mean needs at least one number.
func (m Moments) Mean() float64 { return m.sum / float64(m.Count) }

// Bounded returns the interval for numbers that lie within bounds. It is Wilson's, as if each lay at one
// bound or the other, which is as far as they can spread. So a lower number never raises either end.
func (m Moments) Bounded(least, most float64) (lower, upper float64) {
	width := most - least
	p, n := min(1, max(0, (m.Mean()-least)/width)), float64(m.Count)
	return least + width*wilsonLower(p, n), most - width*wilsonLower(1-p, n)
}

// Student returns Student's interval, which needs at least two numbers. The square of imagined is added to
// their spread, so that a sample which happens to show none is not taken to prove that there is none.
func (m Moments) Student(imagined float64) (lower, upper float64) {
	n := float64(m.Count)
	half := studentQuantile(n-1) * math.Sqrt((m.squares+imagined*imagined)/(n-1)/n)
	return m.Mean() - half, m.Mean() + half
}

// studentQuantile returns the 97.5th percentile of Student's t, to within 0.001. Past the table it is the
// expansion of Abramowitz and Stegun, formula 26.7.5, which any language reproduces.
func studentQuantile(freedom float64) float64 {
	if table := [...]float64{12.706, 4.303, 3.182, 2.776}; freedom <= float64(len(table)) {
		return table[int(freedom)-1]
	}
	const s = z * z
	const (
		g1 = z * (s + 1) / 4
		g2 = z * ((5*s+16)*s + 3) / 96
		g3 = z * (((3*s+19)*s+17)*s - 15) / 384
		g4 = z * ((((79*s+776)*s+1482)*s-1920)*s - 945) / 92160
	)
	return z + (g1+(g2+(g3+g4/freedom)/freedom)/freedom)/freedom
}
