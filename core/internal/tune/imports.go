package tune

import "fmt"

// holdOverrides puts on hold each item that adds a key to a container with an import that was not supplied. The added key would
// override the imported value, which may be higher.
func (r *Result) holdOverrides() {
	for i := range r.Items {
		item := &r.Items[i]
		for _, change := range item.Changes {
			if item.Hold != "" || change.Config == nil || len(change.Config.Doc.UnresolvedImports) == 0 {
				continue
			}
			if line := change.Config.Line(change.Key); line == nil || line.Implied() {
				item.Hold = fmt.Sprintf("It would override any value of %s in %s, which is not in this pipeline. Supply that, with --join if it is "+
					"in another directory.", change.Key, change.Config.Doc.UnresolvedImports[0])
			}
		}
	}
}
