package journal

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"time"
)

const ending = ".journal"

// Header says what a journal's rows belong to.
type Header struct {
	Experiment string   `json:"experiment"`
	Streamsim  string   `json:"streamsim"` // the build that made the rows
	Figures    []string `json:"figures"`   // names each row's figures, since a release may add some
}

// Row is one finished run.
type Row struct {
	Run       int      `json:"run"`
	Seed      uint64   `json:"seed"`
	Status    string   `json:"status"`
	Reason    string   `json:"reason,omitempty"`
	Warnings  []string `json:"warnings,omitempty"`
	Random    bool     `json:"random,omitempty"` // another seed could give other figures
	InSeconds bool     `json:"in_seconds,omitempty"`
	Figures   Figures  `json:"figures"`

	Streamsim string `json:"-"` // from the header, when it is read
}

// Figures are numbers, with NaN for one that does not exist.
type Figures []float64

// MarshalText joins the numbers with commas, since JSON has no NaN.
func (f Figures) MarshalText() ([]byte, error) {
	var line []byte
	for i, x := range f {
		if i > 0 {
			line = append(line, ',')
		}
		if !math.IsNaN(x) {
			line = strconv.AppendFloat(line, x, 'g', -1, 64)
		}
	}
	return line, nil
}

// UnmarshalText undoes MarshalText.
func (f *Figures) UnmarshalText(line []byte) (err error) {
	for field := range strings.SplitSeq(string(line), ",") {
		x := math.NaN()
		if field != "" {
			if x, err = strconv.ParseFloat(field, 64); err != nil {
				return err
			}
		}
		*f = append(*f, x)
	}
	return nil
}

func encode[Record Header | Row](record Record) ([]byte, error) {
	content, err := json.Marshal(record)
	return fmt.Appendf(nil, "%08x %s\n", crc32.ChecksumIEEE(content), content), err
}

// decode reports whether the line is whole.
func decode[Record any](line []byte, record *Record) bool {
	sum, content, _ := bytes.Cut(bytes.TrimRight(line, "\r\n"), []byte(" "))
	stated, err := strconv.ParseUint(string(sum), 16, 32)
	return err == nil && uint32(stated) == crc32.ChecksumIEEE(content) && json.Unmarshal(content, record) == nil
}

// Writer appends to a new journal, which it creates with the first row.
// Goroutines may share it.
type Writer struct {
	Dir    string
	Header Header

	mutex  sync.Mutex
	file   *os.File
	synced time.Time
}

// Append hands the row to the system at once, so that a kill cannot lose it, and
// to the disk about once a second.
func (w *Writer) Append(row Row) error {
	line, err := encode(row)
	if err != nil {
		return err
	}
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if w.file == nil {
		if err := w.create(); err != nil {
			return err
		}
	}
	if _, err := w.file.Write(line); err != nil || time.Since(w.synced) < time.Second {
		return err
	}
	w.synced = time.Now()
	return w.file.Sync()
}

func (w *Writer) create() error {
	line, err := encode(w.Header)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(w.Dir, 0o777); err != nil {
		return err
	}
	w.file, err = os.OpenFile(filepath.Join(w.Dir, rand.Text()+ending), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err == nil {
		_, err = w.file.Write(line)
	}
	w.synced = time.Now()
	return err
}

// Close ends the journal.
func (w *Writer) Close() error {
	if w.file == nil {
		return nil
	}
	return errors.Join(w.file.Sync(), w.file.Close())
}
