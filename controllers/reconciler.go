package controllers

import (
	"context"
	"encoding/json"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/tools/events"
	"k8s.io/utils/clock"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/predicate"

	"scopegate.io/scopegate/api/v1alpha1"
	"scopegate.io/scopegate/controllers/internal/store"
	"scopegate.io/scopegate/gates/scope"
	"scopegate.io/scopegate/gates/text"
)

const (
	// maxMessageBytes is the most that an Event's note can hold. Conditions keep to it too.
	maxMessageBytes = 1024

	// recheckCreated is when to look again for an object that we created. If it is deleted while its
	// watch is broken, the informer's next list lacks it too, and no event tells of either change.
	recheckCreated = 10 * time.Second
)

// reconciler holds what every reconciler needs.
type reconciler struct {
	// client reads from the informers, and writes.
	client    client.Client
	apiServer client.Reader
	store     *store.Store
	events    events.EventRecorder
	clock     clock.PassiveClock
}

// specChanged also passes an object that was made anew while the watch was broken.
var specChanged = predicate.Funcs{UpdateFunc: func(e event.UpdateEvent) bool {
	return e.ObjectOld.GetGeneration() != e.ObjectNew.GetGeneration() || e.ObjectOld.GetUID() != e.ObjectNew.GetUID()
}}

// requestsFor lists objects from an informer, for an event handler, which cannot return an error.
func (r reconciler) requestsFor(ctx context.Context, list client.ObjectList, options ...client.ListOption) []ctrl.Request {
	var requests []ctrl.Request
	err := r.client.List(ctx, list, options...)
	if err == nil {
		err = meta.EachListItem(list, func(item runtime.Object) error {
			if object, ok := item.(client.Object); ok {
				requests = append(requests, ctrl.Request{NamespacedName: client.ObjectKeyFromObject(object)})
			}
			return nil
		})
	}
	if err != nil && ctx.Err() == nil {
		ctrl.LoggerFrom(ctx).Error(err, "Cannot list the objects that a change affects")
	}
	return requests
}

// writeStatus replaces the status of the object as it was read. Neither the request nor the
// answer carries the spec, which can be a megabyte.
func (r reconciler) writeStatus(ctx context.Context, object client.Object, status any) error {
	kind, err := r.client.GroupVersionKindFor(object)
	if err != nil {
		return err
	}
	patch, err := json.Marshal([]map[string]any{
		{"op": "replace", "path": "/metadata/resourceVersion", "value": object.GetResourceVersion()},
		{"op": "add", "path": "/status", "value": status},
	})
	if err != nil {
		return err
	}
	patched := &metav1.PartialObjectMetadata{ObjectMeta: metav1.ObjectMeta{Namespace: object.GetNamespace(), Name: object.GetName()}}
	patched.SetGroupVersionKind(kind)
	return r.client.Status().Patch(ctx, patched, client.RawPatch(types.JSONPatchType, patch))
}

// deleteExactly deletes the object that was read, and no later one of its name.
func (r reconciler) deleteExactly(ctx context.Context, object client.Object) error {
	return ignoreOvertaken(r.client.Delete(ctx, object, client.Preconditions{UID: new(object.GetUID())}))
}

// deleteUnchanged deletes an object only if nobody has written it since it was read.
func (r reconciler) deleteUnchanged(ctx context.Context, object client.Object) error {
	return r.client.Delete(ctx, object, client.Preconditions{UID: new(object.GetUID()), ResourceVersion: new(object.GetResourceVersion())})
}

// ignoreOvertaken drops the error of a write that was based on an old view. The watch event
// that corrects the view brings another reconcile.
func ignoreOvertaken(err error) error {
	if apierrors.IsConflict(err) || apierrors.IsNotFound(err) || apierrors.IsAlreadyExists(err) ||
		apierrors.HasStatusCause(err, corev1.NamespaceTerminatingCause) {
		return nil
	}
	return err
}

func (r reconciler) event(object client.Object, eventType, reason, action, note string) {
	r.events.Eventf(object, nil, eventType, reason, action, "%s", fitMessage(note))
}

func fitMessage(message string) string { return text.Cut(text.Line(message), maxMessageBytes) }

// untilWindowEdge is the wait until a Scope, as judged at a time, opens or closes, or 0 if it never will.
func (r reconciler) untilWindowEdge(compiled *scope.Scope, judgedAt time.Time) time.Duration {
	edge, found := compiled.NextChange(judgedAt)
	if !found {
		return 0
	}
	return max(edge.Sub(r.clock.Now()), time.Millisecond)
}

// sooner picks between two waits for a reconcile, of which 0 means never.
func sooner(a, b time.Duration) time.Duration {
	if a == 0 || b == 0 {
		return max(a, b)
	}
	return min(a, b)
}

// controlledBy is an owner reference that does not block the owner's deletion, which would
// take a permission on its finalizers.
func controlledBy(kind string, owner client.Object) []metav1.OwnerReference {
	return []metav1.OwnerReference{{
		APIVersion: v1alpha1.GroupVersion.String(), Kind: kind,
		Name: owner.GetName(), UID: owner.GetUID(), Controller: new(true),
	}}
}

// controllerOf returns the object's controller if it is of the given kind of ours.
func controllerOf(object client.Object, kind string) (*metav1.OwnerReference, bool) {
	owner := metav1.GetControllerOfNoCopy(object)
	return owner, owner != nil && owner.Kind == kind && owner.APIVersion == v1alpha1.GroupVersion.String()
}
