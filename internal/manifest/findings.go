package manifest

import (
	"context"
	"runtime"
	"slices"
	"strings"

	"k8s.io/client-go/util/workqueue"

	"scopegate.io/scopegate/api/v1alpha1"
	"scopegate.io/scopegate/gates"
)

// stagedFindings are a Set's Findings after gates 1 and 2.
type stagedFindings struct {
	// indexes has an Index for each namespace.
	indexes map[string]*gates.Index
	finish  map[*v1alpha1.Finding]func() (gates.Judgement, error)
}

func (s *Set) stageFindings() stagedFindings {
	var findings []*v1alpha1.Finding
	indexes := map[string]*gates.Index{}
	for _, object := range s.Objects {
		finding, ok := object.Resource.(*v1alpha1.Finding)
		// One with only a generateName cannot be named as a twin or a partner.
		if !ok || len(object.Problems) > 0 || finding.DeletionTimestamp != nil || finding.Name == "" {
			continue
		}
		findings = append(findings, finding)
		if indexes[finding.Namespace] == nil {
			indexes[finding.Namespace] = &gates.Index{}
		}
	}
	// In this order each one joins its groups near their ends.
	slices.SortFunc(findings, func(a, b *v1alpha1.Finding) int { return strings.Compare(a.Name, b.Name) })
	finishers := make([]func() (gates.Judgement, error), len(findings))
	workqueue.ParallelizeUntil(context.Background(), runtime.GOMAXPROCS(0), len(findings), func(i int) {
		namespace := findings[i].Namespace
		finishers[i] = indexes[namespace].Stage(findings[i], s.Namespace(namespace))
	})
	staged := stagedFindings{indexes, make(map[*v1alpha1.Finding]func() (gates.Judgement, error), len(findings))}
	for i, finding := range findings {
		staged.finish[finding] = finishers[i]
	}
	return staged
}

// Judge is gates.Judge in the Finding's namespace. The first call takes all the Set's Findings
// through the gates, and none goes through them again.
func (s *Set) Judge(finding *v1alpha1.Finding) (gates.Judgement, error) {
	if finish, staged := s.findings().finish[finding]; staged {
		return finish()
	}
	return gates.Judge(finding, s.Namespace(finding.Namespace))
}
