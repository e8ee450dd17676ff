package schemas

import (
	"strings"
	"testing"

	"github.com/iac-advisor/iac-advisor/internal/yamldoc"
)

func parse(t testing.TB, text string) map[string]any {
	t.Helper()
	doc, fault := yamldoc.ParseOne("sample", []byte(text), yamldoc.Kubernetes)
	if fault != nil {
		t.Fatal(fault)
	}
	object, _ := doc.Value.(map[string]any)
	return object
}

// xrdWith returns an XRD of the kind Widget whose spec has a schema, given in flow style.
func xrdWith(spec string) string {
	return `
apiVersion: apiextensions.crossplane.io/v2
kind: CompositeResourceDefinition
metadata: {name: widgets.example.org}
spec:
  group: example.org
  names: {kind: Widget, plural: widgets}
  versions:
  - name: v1
    served: true
    referenceable: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec: ` + strings.Join(strings.Fields(spec), " ") + "\n"
}

// everyKeyword uses each keyword that a structural schema may have.
var everyKeyword = xrdWith(`{type: object, required: [region, size],
  x-kubernetes-validations: [{rule: "self.low <= self.high", message: "low must not exceed high"}],
  properties: {
    region: {type: string, pattern: "^[a-z]+-[0-9]$", minLength: 3, maxLength: 12},
    size: {type: string, enum: [small, large], default: small},
    low: {type: integer, minimum: 0, default: 1},
    high: {type: integer, format: int32, default: 3},
    ratio: {type: number, minimum: 0, exclusiveMinimum: true, maximum: 10, exclusiveMaximum: true},
    step: {type: integer, multipleOf: 5},
    public: {type: boolean},
    surge: {x-kubernetes-int-or-string: true},
    note: {type: string, nullable: true},
    since: {type: string, format: date-time},
    network: {type: string, format: cidr},
    colour: {type: string, format: no-such-format},
    fixed: {type: string, x-kubernetes-validations: [{rule: "self == oldSelf"}]},
    password: {type: string, x-kubernetes-validations: [{rule: "size(self) > 9", messageExpression: "self + ' is short'"}]},
    tags: {type: object, maxProperties: 2, additionalProperties: {type: string, x-kubernetes-validations: [{rule: "self != 'x'"}]}},
    zones: {type: array, minItems: 1, maxItems: 3, x-kubernetes-list-type: set, items: {type: string}},
    ports: {type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [name], items: {
      type: object, required: [name], properties: {name: {type: string}, number: {type: integer, default: 80}}}},
    backup: {type: object, default: {}, properties: {days: {type: integer, maximum: 35, default: 7}}},
    source: {type: object, oneOf: [{required: [git]}, {required: [image]}], properties: {git: {type: string}, image: {type: string}}},
    owner: {type: string, not: {enum: [x]}, anyOf: [{maxLength: 1}, {minLength: 4}], allOf: [{maxLength: 6}]},
    extra: {type: object, x-kubernetes-preserve-unknown-fields: true, properties: {
      known: {type: object, properties: {a: {type: string}}}}},
    anything: {x-kubernetes-preserve-unknown-fields: true},
    template: {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}}}`)

const everyField = `
apiVersion: example.org/v1
kind: Widget
metadata: {name: one, labels: {team: shop}, annotations: {example.org/note: any}, finalizers: [example.org/keep]}
spec:
  region: eu-1
  size: large
  low: 2
  high: 4
  ratio: 0.5
  step: 10
  public: true
  surge: 25%
  note: text
  since: "2026-01-02T03:04:05Z"
  network: 10.0.0.0/8
  colour: red
  fixed: a
  tags: {a.b/c: d}
  zones: [a, x]
  ports: [{name: web, number: 8080}, {name: x}]
  backup: {days: 3}
  source: {git: here}
  owner: team
  extra: {free: {deep: [1]}, known: {a: b}}
  anything: [1, {a: b}]
  template: {apiVersion: v1, kind: ConfigMap, metadata: {name: inner}, data: {a: b}}
  crossplane: {compositionRef: {name: c}, compositionUpdatePolicy: Manual}
status: {conditions: []}
`

const legacyXRD = `
apiVersion: apiextensions.crossplane.io/v1
kind: CompositeResourceDefinition
metadata: {name: xqueues.example.org}
spec:
  group: example.org
  names: {kind: XQueue, plural: xqueues}
  claimNames: {kind: Queue, plural: queues}
  connectionSecretKeys: [url]
  defaultCompositionRef: {name: queue}
  versions:
  - name: v1
    served: true
    referenceable: true
    additionalPrinterColumns: [{name: Size, type: integer, jsonPath: .spec.size}]
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            required: [size]
            x-kubernetes-validations: [{rule: "self.size < 100", message: too large}]
            properties:
              size: {type: integer, minimum: 1, default: 2}
              tier: {type: string, enum: [a, b], default: a, pattern: "^[a-z]$"}
              zones: {type: array, x-kubernetes-list-type: set, items: {type: string}}
              tags: {type: object, additionalProperties: {type: string}}
          status: {type: object, properties: {url: {type: string}}}
`

const legacyClaim = `
apiVersion: example.org/v1
kind: Queue
metadata: {name: one}
spec:
  size: 3
  compositeDeletePolicy: Foreground
  compositionSelector: {matchLabels: {a: b}}
  writeConnectionSecretToRef: {name: s}
`

const legacyXR = `
apiVersion: example.org/v1
kind: XQueue
metadata: {name: one}
spec:
  compositionRef: {name: queue}
  writeConnectionSecretToRef: {name: s, namespace: default}
`

var nativeObjects = []string{`
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 2
  strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 25%}}
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}, creationTimestamp: null}
    spec:
      volumes: [{name: data, projected: {sources: []}}]
      tolerations: [{key: a, operator: Exists, effect: NoSchedule}]
      containers:
      - name: main
        image: web
        imagePullPolicy: Always
        args: [a]
        ports: [{containerPort: 80, protocol: TCP}]
        env: [{name: A, value: b}, {name: B, valueFrom: {secretKeyRef: {name: s, key: k}}}]
        resources: {limits: {cpu: 0.5, memory: 1Gi}}
        volumeMounts: [{name: data, mountPath: /data}]
        readinessProbe: {httpGet: {port: 80, httpHeaders: [{name: a, value: b}]}}
`, `
apiVersion: v1
kind: Service
metadata: {name: web}
spec: {type: ClusterIP, clusterIP: None, selector: {app: web}, ports: [{port: 80, targetPort: http}]}
`, `
apiVersion: v1
kind: Secret
metadata: {name: web}
type: Opaque
data: {a: YQ==}
stringData: {b: c}
`, `
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: "web:reader"}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: reader}
subjects: [{kind: ServiceAccount, name: web}]
`, `
apiVersion: batch/v1
kind: CronJob
metadata: {name: sweep}
spec:
  schedule: "0 * * * *"
  concurrencyPolicy: Forbid
  jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: sweep}]}}}}
`, `
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: web}
spec: {rules: [{host: a.example.org, http: {paths: [{path: /, pathType: Prefix, backend: {service: {name: web, port: {number: 80}}}}]}}]}
`}
