apiVersion: platform.example.org/v1alpha1
kind: App
metadata:
  name: storefront
  namespace: web
spec:
  image: registry.example.org/storefront:4.2.0
  replicas: 6
  size: medium
