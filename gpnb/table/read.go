package table

import (
	"encoding/csv"
	"fmt"
	"math"
	"os"
	"strconv"
)

// Option says something about a file that cannot be told from its contents.
type Option func(*settings)

type settings struct{}

// ReadCSV reads a table from a comma-separated file with a header row.
func ReadCSV(path string, options ...Option) (*Table, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	records, err := csv.NewReader(f).ReadAll()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if len(records) == 0 {
		return nil, fmt.Errorf("%s: the file is empty", path)
	}
	var columns []Column
	for j, name := range records[0] {
		c := Column{name: name}
		var labels []string
		for _, record := range records[1:] {
			v, err := strconv.ParseFloat(record[j], 64)
			if record[j] == "" {
				v = math.NaN()
			} else if err != nil {
				c.kind = Label
			}
			c.values, labels = append(c.values, v), append(labels, record[j])
		}
		if c.kind == Label {
			c = Labels(name, labels...)
		}
		columns = append(columns, c)
	}
	return New(columns...), nil
}
