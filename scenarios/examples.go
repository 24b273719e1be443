package scenarios

import (
	"embed"
	"errors"
	"strings"

	"github.com/streamsim/streamsim/internal/text"
)

const examplePrefix = "example:"

//go:embed examples/*.yaml
var exampleFiles embed.FS

// Example is a built-in scenario, which [Load] takes as "example:NAME".
type Example struct {
	Name    string
	Summary string // one line
	Text    []byte // the YAML file, with its comments
}

// Examples lists the built-in scenarios by name.
func Examples() []Example {
	entries, _ := exampleFiles.ReadDir("examples") // embedded, so it cannot fail
	examples := make([]Example, len(entries))
	for i, entry := range entries {
		content, _ := exampleFiles.ReadFile("examples/" + entry.Name())
		firstLine, _, _ := strings.Cut(string(content), "\n")
		examples[i] = Example{strings.TrimSuffix(entry.Name(), ".yaml"), strings.Trim(firstLine, "# \r"), content}
	}
	return examples
}

func exampleText(name string) ([]byte, error) {
	var known []string
	for _, example := range Examples() {
		if example.Name == name {
			return example.Text, nil
		}
		known = append(known, example.Name)
	}
	return nil, errors.New(text.Unknown("example", name, known))
}
