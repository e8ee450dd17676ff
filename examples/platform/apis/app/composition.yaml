apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: app
spec:
  compositeTypeRef:
    apiVersion: platform.example.org/v1alpha1
    kind: App
  mode: Pipeline
  pipeline:
    - step: resources
      functionRef:
        name: function-patch-and-transform
      input:
        apiVersion: pt.fn.crossplane.io/v1beta1
        kind: Resources
        resources:
          - name: deployment
            base:
              apiVersion: apps/v1
              kind: Deployment
              spec:
                template:
                  spec:
                    containers:
                      - name: app
                        ports:
                          - containerPort: 8080
            patches:
              - fromFieldPath: metadata.name
                toFieldPath: spec.selector.matchLabels.app
              - fromFieldPath: metadata.name
                toFieldPath: spec.template.metadata.labels.app
              - fromFieldPath: spec.image
                toFieldPath: spec.template.spec.containers[0].image
              - fromFieldPath: spec.replicas
                toFieldPath: spec.replicas
              - fromFieldPath: spec.size
                toFieldPath: spec.template.spec.containers[0].resources.limits.memory
                transforms:
                  - type: map
                    map:
                      small: 256Mi
                      medium: 1Gi
            readinessChecks:
              - type: MatchCondition
                matchCondition:
                  type: Available
                  status: "True"
          - name: service
            base:
              apiVersion: v1
              kind: Service
              spec:
                ports:
                  - port: 80
                    targetPort: 8080
            patches:
              - fromFieldPath: metadata.name
                toFieldPath: spec.selector.app
