package machine

import (
	"fmt"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/optimize"
)

func needMatrix(rows, columns int, data []float64) {
	if data == nil {
		need(rows, 8*columns)
	}
}

// multiply guards against a misplaced transpose, which turns a column of n numbers into n × n.
func multiply(m *mat.Dense, a, b mat.Matrix) {
	if m.IsEmpty() {
		rows, inner := a.Dims()
		if same, columns := b.Dims(); same == inner {
			needMatrix(rows, columns, nil)
		}
	}
	m.Mul(a, b)
}

func outer(m *mat.Dense, alpha float64, x, y mat.Vector) {
	if m.IsEmpty() {
		needMatrix(x.Len(), y.Len(), nil)
	}
	m.Outer(alpha, x, y)
}

func minimize(p optimize.Problem, start []float64, settings *optimize.Settings, method optimize.Method) (*optimize.Result, error) {
	switch { // gonum's own defaults
	case method != nil:
	case p.Grad != nil:
		method = &optimize.LBFGS{}
	default:
		method = &optimize.NelderMead{}
	}
	if job := currentThread().job; job != nil {
		method = containedMethod{method, job}
	}
	return optimize.Minimize(p, start, settings, method)
}

// containedMethod fails a job, not the process, when a method panics: gonum runs
// it on a goroutine of its own, and checks its settings only there.
type containedMethod struct {
	optimize.Method
	job *Job
}

func (m containedMethod) Run(operations chan<- optimize.Task, results <-chan optimize.Task, tasks []optimize.Task) {
	defer func() {
		if value := recover(); value != nil {
			m.job.fail(&Failure{Cause: Panic{value, fmt.Sprint(value)}})
		}
	}()
	m.Method.Run(operations, results, tasks)
}

// Status is asked only of a method that must have it.
func (m containedMethod) Status() (optimize.Status, error) {
	return m.Method.(optimize.Statuser).Status() //nolint:misspell // gonum's name
}
