package settings

// IsDiagnosticInput reports whether documents of the role are logs, metrics or consumer lag, which only diagnosis evaluates.
func (r Role) IsDiagnosticInput() bool { return r == Log || r == Metrics || r == Lag }
