package controllers

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"scopegate.io/scopegate/api/v1alpha1"
)

const (
	reasonValid   = "Valid"
	reasonInvalid = "Invalid"
)

// withConditions returns the object's conditions with the given ones set.
func (r reconciler) withConditions(object client.Object, current []metav1.Condition, wanted ...metav1.Condition) []metav1.Condition {
	conditions := slices.Clone(current)
	for _, condition := range wanted {
		condition.ObservedGeneration = object.GetGeneration()
		condition.LastTransitionTime = metav1.NewTime(r.clock.Now())
		meta.SetStatusCondition(&conditions, condition)
	}
	return conditions
}

func condition(conditionType string, status metav1.ConditionStatus, reason, message string) metav1.Condition {
	return metav1.Condition{Type: conditionType, Status: status, Reason: reason, Message: fitMessage(message)}
}

// readiness is the Ready condition of an object whose only fault can be an invalid spec.
func readiness(invalid field.ErrorList) metav1.Condition {
	if len(invalid) == 0 {
		return condition(v1alpha1.ConditionReady, metav1.ConditionTrue, reasonValid, "The spec is valid.")
	}
	message := invalid[0].Error()
	if len(invalid) > 1 {
		message = fmt.Sprintf("The first of %d errors: %s", len(invalid), message)
	}
	return condition(v1alpha1.ConditionReady, metav1.ConditionFalse, reasonInvalid, message)
}
