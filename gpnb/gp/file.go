package gp

import (
	"github.com/gpnb/gpnotes/gpnb/internal/gram"
	"github.com/gpnb/gpnotes/gpnb/internal/saved"
	"github.com/gpnb/gpnotes/gpnb/internal/schema"
	"github.com/gpnb/gpnotes/gpnb/table"
)

// These types are the format of saved processes, which every later release must be able
// to read. A file has the observations as the kernel reads them, so that its predictions
// do not depend on how a later Fit treats a table. It has no matrix that can be computed.

type processFile struct {
	View   viewFile       `json:"view,omitzero"`
	Notes  []string       `json:"notes,omitempty"`
	Fit    *fitFile       `json:"fit,omitempty"`
	Models []modelFile    `json:"models"` // the first has every output; a Fit may have one more for each
	Tables []*table.Table `json:"tables,omitempty"`
}

// tableNumber refers to one of a file's tables, counting from 1; 0 is none.
type tableNumber int

type channelFile struct {
	Of    string `json:"of,omitempty"`
	Slope string `json:"slope,omitempty"`
}

type viewFile struct {
	channelFile
	Term string `json:"term,omitempty"`
}

type modelFile struct {
	Outputs      []outputFile `json:"outputs"`
	Inputs       []string     `json:"inputs,omitempty"`
	Kernel       gram.File    `json:"kernel"`
	Correlations saved.Floats `json:"correlations,omitempty"` // below the diagonal, row by row
	Noises       []noiseFile  `json:"noises,omitempty"`

	Solution      way          `json:"solution,omitempty"`
	InducingCount int          `json:"inducingCount,omitempty"`
	InducingAt    tableNumber  `json:"inducingAt,omitempty"`
	Inducing      []pointsFile `json:"inducing,omitempty"` // those in use

	Observations []batchFile    `json:"observations,omitempty"`
	Censored     []censoredFile `json:"censored,omitempty"`
	KernelCheck  saved.Floats   `json:"kernelCheck,omitempty"` // by which to know a Go function again
	LogNoise     []modelFile    `json:"logNoise,omitempty"`    // of each output's noise variance

	Axes   []axisFile     `json:"axes,omitempty"` // one for each column of a Fit
	Donors tableNumber    `json:"donors,omitempty"`
	Draws  []saved.Floats `json:"draws,omitempty"` // the parameters averaged over, each in the order of Params
	Search *searchFile    `json:"search,omitempty"`
}

type outputFile struct {
	Name         string      `json:"name"`
	Scale        saved.Float `json:"scale"`
	Mean         saved.Float `json:"mean"`
	MeanFunction int         `json:"meanFunction,omitempty"` // which of those to be supplied, counting from 1
}

type noiseFile struct {
	Name string `json:"name"`
	channelFile
	Value     saved.Float `json:"value"`
	Precision bool        `json:"precision,omitempty"` // and not an sd
	Default   bool        `json:"default,omitempty"`   // the user did not state it
}

type pointsFile struct {
	channelFile
	X tableNumber `json:"x"`
}

type batchFile struct {
	pointsFile
	Y         saved.Floats `json:"y"`
	Residuals saved.Floats `json:"residuals,omitempty"` // unless they are y less a constant mean
	Noise     int          `json:"noise,omitempty"`     // which of the model's, counting from 1
	Variances saved.Floats `json:"variances,omitempty"` // of each row's noise, beyond that
	NoiseCov  saved.Floats `json:"noiseCov,omitempty"`  // the upper triangle, row by row
	Later     bool         `json:"later,omitempty"`     // the rows before had been solved, which rounding shows
}

type censoredFile struct {
	Row   int         `json:"row"` // among all observations, counting from 1
	Limit saved.Float `json:"limit"`
	Above bool        `json:"above,omitempty"`
	Doubt float64     `json:"doubt,omitempty"`
}

type warpFile struct {
	Power saved.Float `json:"power"`
	Shift saved.Float `json:"shift"`
	Floor saved.Float `json:"floor"`
	Pivot saved.Float `json:"pivot"`
}

type axisFile struct {
	Name  string      `json:"name"`
	Warp  warpFile    `json:"warp,omitzero"`
	Reach saved.Float `json:"reach,omitempty"`
}

type searchFile struct {
	Parameters []boundsFile     `json:"parameters"`
	Prior      bool             `json:"prior,omitempty"` // that of Fit
	Converged  bool             `json:"converged"`
	Paths      [][]saved.Floats `json:"paths"`
}

type boundsFile struct {
	Name    string      `json:"name"`
	Lower   saved.Float `json:"lower"`
	Upper   saved.Float `json:"upper"`
	Fixed   bool        `json:"fixed,omitempty"`
	Bounded bool        `json:"bounded,omitempty"` // by the user
}

type fitFile struct {
	Table       tableNumber   `json:"table"`
	Schema      schema.Schema `json:"schema"`
	Kernel      *gram.File    `json:"kernel,omitempty"` // as it was stated
	NoiseColumn string        `json:"noiseColumn,omitempty"`
	Stated      bool          `json:"stated,omitempty"` // options said something of the model
	Targets     []targetFile  `json:"targets"`
	Seen        []seenFile    `json:"seen"`
}

type targetFile struct {
	Name     string      `json:"name"`
	Model    int         `json:"model"` // which predicts it, counting from 1
	Warp     warpFile    `json:"warp,omitzero"`
	Mirrored bool        `json:"mirrored,omitempty"`
	Lower    saved.Float `json:"lower"`
	Upper    saved.Float `json:"upper"`
	Widen    saved.Float `json:"widen"`
	Wild     []int       `json:"wild,omitempty"` // rows of the table, counting from 1
}

// seenFile is the observations of a channel in the user's units: the first rows of the
// fit's table except some, and then any others.
type seenFile struct {
	channelFile
	First  int          `json:"first,omitempty"`
	Except []int        `json:"except,omitempty"` // counting from 1
	X      tableNumber  `json:"x,omitempty"`
	Y      saved.Floats `json:"y,omitempty"`
}
