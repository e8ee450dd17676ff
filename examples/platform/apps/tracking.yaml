apiVersion: platform.example.org/v1alpha1
kind: App
metadata:
  name: tracking
  namespace: delivery
spec:
  image: registry.example.org/tracking:2.0.1
