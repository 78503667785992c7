package interp

// The names of the ways in which a cell fails.
const (
	CompileError = "CompileError" // the cell is not valid Go; nothing ran
	Unsupported  = "Unsupported"  // the cell is valid Go that cannot run here; nothing ran
	Panic        = "Panic"        // a panic, or anything else that would end a program
	Failed       = "Error"        // a call returned an error that the cell does not examine
	Interrupted  = "Interrupted"  // the stop button
)

// Error is the failure of a cell, as Jupyter reports it.
type Error struct {
	Name      string   // one of the constants above
	Message   string   // what happened
	Traceback []string // the whole report: name and message, then the places in cells
}

func (e *Error) Error() string { return e.Name + ": " + e.Message }
