# The controller fills this, and its role names no other Secret.
# It has no data field, not even an empty one: what a manifest does not state, no apply takes away.
# It is Opaque because a kubernetes.io/tls Secret cannot be empty.
apiVersion: v1
kind: Secret
metadata:
  name: scopegate-webhook-tls
  namespace: scopegate-system
type: Opaque
