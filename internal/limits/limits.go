package limits

const (
	// Instances bounds the services once parallel ones are expanded.
	Instances = 1_000_000
	// Transfers bounds the edges once parallel services are expanded.
	Transfers = 5_000_000
	// Time bounds the length of one operation, so that sums of lengths stay finite.
	Time = 1e200
)

// Limits on the text of a file.
const (
	// FileBytes bounds the size of one file.
	FileBytes = 128 << 20
	// Nesting bounds the depth of lists and maps.
	Nesting = 64
	// Values bounds the values of a file, counting each as often as aliases repeat it.
	Values = 5_000_000
	// Aliases bounds the uses of YAML anchors.
	Aliases = 1_000_000
	// Digits bounds the digits of one number.
	Digits = 1000
	// Exponent bounds the power of ten that a number states, in both directions.
	Exponent = 300
	// NameLength bounds the characters of a name.
	NameLength = 1000
)

// Limits on what a scenario asks for.
const (
	// Services bounds the services as stated.
	Services = 500_000
	// Edges bounds the edges as stated.
	Edges = 2_000_000
	// Failures bounds the entries of the list of failures.
	Failures = 100_000
	// DataSets bounds the data sets of one run.
	DataSets = 1_000_000_000_000
	// Buffer bounds a buffer and a reserve, in data sets.
	Buffer = 1_000_000_000
	// SearchSeconds bounds the time limit of a search.
	SearchSeconds = 1_000_000_000
	// SweepEntries bounds the varied keys, the cases and their settings, together.
	SweepEntries = 10_000
	// RangePoints bounds the values of one varied key.
	RangePoints = 10_000
	// SweepRuns bounds cases × combinations × repeats.
	SweepRuns = 1_000_000
)
