package diagnose

import (
	"slices"
	"strconv"
	"strings"

	"github.com/sluice/sluice/core/internal/diagnose/known"
	"github.com/sluice/sluice/core/internal/diagnose/logscan"
	"github.com/sluice/sluice/core/report"
)

// problem is a known error as the logs show it.
type problem struct {
	*known.Error
	seen *logscan.Occurrence
	log  log
	// cause is the problem that most likely led to this one, or nil. Effects is the reverse.
	cause   *problem
	effects []*problem
	// symptoms are the effects that are told under this problem, and not by themselves.
	symptoms []*problem
}

// relate returns the problems to report, each cause directly above what it led to. Chains with the
// worst outcome come first, and otherwise the earliest.
func relate(logs []log) (ordered []*problem) {
	all := gather(logs)
	var roots []*problem
	for _, p := range all {
		if p.cause = p.likeliestCause(all); p.cause == nil {
			roots = append(roots, p)
		} else {
			p.cause.effects = append(p.cause.effects, p)
		}
	}
	slices.SortStableFunc(roots, func(a, b *problem) int { return b.weight() - a.weight() })
	var add func(p, under *problem)
	add = func(p, under *problem) {
		if p.Symptom && under != nil {
			under.symptoms = append(under.symptoms, p)
		} else {
			p.cause, under, ordered = under, p, append(ordered, p)
		}
		for _, effect := range p.effects {
			add(effect, under)
		}
	}
	for _, root := range roots {
		add(root, nil)
	}
	return ordered
}

// mostProblems bounds the search for causes, which compares every pair. The first problem of each known error is kept beyond it.
const mostProblems = 500

// gather joins what several logs repeat, such as a log and its rotated copies.
func gather(logs []log) (all []*problem) {
	index := map[[4]string]*problem{}
	isGathered := map[string]bool{}
	for _, l := range logs {
		for _, seen := range l.Known {
			p := &problem{Error: known.Find(seen.ID), seen: seen, log: l}
			id := [4]string{seen.ID, seen.Values["name"], seen.Values["key"]}
			if p.Kind == logscan.Wrapper {
				id[3] = seen.Thrown
			}
			// All that sets unreachable nodes apart is whether the address is a bootstrap one, with a negative id.
			if p.ID == "kafka-broker-unreachable" {
				id[1] = strconv.FormatBool(strings.HasPrefix(id[1], "-"))
			}
			if first := index[id]; first != nil {
				first.absorb(p)
			} else if len(all) < mostProblems || !isGathered[seen.ID] {
				isGathered[seen.ID] = true
				index[id], all = p, append(all, p)
			}
		}
	}
	return all
}

func (p *problem) absorb(other *problem) {
	count := p.seen.Count + other.seen.Count
	ours, _ := p.seen.Int("size")
	if theirs, _ := other.seen.Int("size"); theirs > ours {
		p.seen, p.log = other.seen, other.log
	}
	seen := *p.seen
	seen.Count = count
	p.seen = &seen
}

// likeliestCause prefers an error to a symptom, then the one that was logged nearest above.
func (p *problem) likeliestCause(all []*problem) (best *problem) {
	if p.hidesAnotherError() {
		return nil
	}
	for _, other := range all {
		sameLog := other.log.Result == p.log.Result
		// A wrapper stands a few lines above the exception that explains it.
		const entryLines = 100
		if !p.CanFollow(other.Error) || other.Rule.Severity == report.Note || other.follows(p) ||
			sameLog && other.seen.Line > p.seen.LastLine+entryLines && other.seen.Count == 1 && p.Rule.Stage != "load" {
			continue
		}
		if best == nil || best.Symptom && !other.Symptom || best.Symptom == other.Symptom && sameLog && other.seen.Line <= p.seen.Line && !best.isAtLoad() {
			best = other
		}
	}
	return best
}

func (p *problem) isAtLoad() bool { return p.Rule.Stage == "load" }

func (p *problem) follows(other *problem) bool {
	for ; p != nil; p = p.cause {
		if p == other {
			return true
		}
	}
	return false
}

// hidesAnotherError holds for a wrapper around an exception that matched nothing. Folding it under
// some other error would pass an unknown failure off as a known one.
func (p *problem) hidesAnotherError() bool {
	return p.Kind == logscan.Wrapper && p.seen.Thrown != "" && p.seen.Thrown != p.seen.Text && len(p.seen.Wrappers) == 0 && !p.namedInThrown()
}

func (p *problem) namedInThrown() bool { return len(scanText(p.seen.Thrown, 1).Known) > 0 }

// weight ranks a chain by its worst outcome, and a bare symptom below a cause that is as bad.
func (p *problem) weight() int {
	weight := 2 * p.Rule.Severity.Rank()
	if p.Symptom && p.cause == nil {
		weight -= 3
	}
	for _, effect := range p.effects {
		weight = max(weight, effect.weight())
	}
	return weight
}
