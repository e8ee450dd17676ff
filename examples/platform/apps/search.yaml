apiVersion: platform.example.org/v1alpha1
kind: App
metadata:
  name: search
  namespace: catalog
spec:
  image: registry.example.org/search:1.9.3
  replica: 4
