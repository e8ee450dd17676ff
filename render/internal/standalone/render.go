package standalone

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/yamldoc"
	"github.com/iac-advisor/iac-advisor/render/internal/load"
	"github.com/iac-advisor/iac-advisor/render/internal/run"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function/kcl/modules"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function/remote"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function/worker"
	"github.com/iac-advisor/iac-advisor/render/internal/simulate"
	"github.com/iac-advisor/iac-advisor/render/internal/simulate/tracer"
)

// A job is a request with its files read.
type job struct {
	Request
	*repository
	// location is the Composition's.
	location model.Location
	external remote.Servers
	worker   *worker.Worker
	// environment reads the repository on first use, which most renders never need.
	environment func() *load.Environment
	// cluster and tracers are set for a tree or a simulation only.
	cluster  *simulate.Cluster
	tracers  *tracer.Set
	observed []*yamldoc.Doc
	// objects are those that functions may require. The first of a name counts.
	objects []function.Object
	// base is what every pass is given.
	base   run.Input
	result Result
}

// Render carries out a request.
func Render(ctx context.Context, request Request) (*Result, error) {
	functions, err := readFunctions(request)
	if err != nil {
		return nil, err
	}
	if request.Engine.CLI {
		return renderWithCLI(ctx, request, functions)
	}
	repository, doc, err := openComposition(ctx, request)
	if err != nil {
		return nil, err
	}
	request.Engine.Functions = functions.targets(request.Engine.Functions)
	j := &job{Request: request, repository: repository, location: doc.Locate(nil), external: remote.NewServers(request.Engine, repository.tree.Root)}
	defer j.external.Close()
	j.worker = worker.New(ctx, request.Engine, j.tree, modules.CacheFolder())
	defer j.worker.Close()
	j.environment = sync.OnceValue(j.loadEnvironment)
	compiled := run.Compile(doc, run.Options{
		Tree: j.tree, Package: functions.packageOf, External: j.external, Worker: j.worker,
		Embedded: load.EmbeddedFunctions(j.tree, j.file), Kinds: load.Kinds{Environment: j.environment, From: j.file},
	})
	xr, err := readComposite(request, fields(doc), compiled)
	if err == nil {
		err = j.readClusterState(xr)
	}
	if err == nil {
		err = j.run(ctx, xr)
	}
	if err != nil {
		return nil, err
	}
	return &j.result, nil
}

// readClusterState reads what stands in for the cluster.
func (j *job) readClusterState(xr *composite) (err error) {
	j.observed, err = readStream(j.ObservedResources)
	if err != nil {
		return err
	}
	j.objects = []function.Object{xr.object}
	for _, doc := range j.observed {
		j.objects = append(j.objects, fields(doc))
	}
	for _, name := range append(slices.Clip(j.RequiredResources), j.FunctionCredentials) {
		docs, err := readStream(name)
		if err != nil {
			return err
		}
		for _, doc := range docs {
			j.objects = append(j.objects, fields(doc))
		}
	}
	slices.Reverse(j.objects)
	j.base.Context, err = readContext(j.Request)
	if err != nil {
		return err
	}
	schemas, err := readOpenAPI(j.RequiredSchemas)
	j.base.Objects = j.objectsOf
	j.base.Schema = schemas.schema
	return err
}

func (j *job) objectsOf(apiVersion, kind string) []function.Object {
	return slices.DeleteFunc(slices.Clone(j.objects), func(object function.Object) bool {
		return function.Text(object, "apiVersion") != apiVersion || function.Text(object, "kind") != kind
	})
}

func (j *job) run(ctx context.Context, xr *composite) error {
	if j.Recursive || j.UntilReady {
		if err := j.loadCluster(); err != nil {
			return err
		}
	}
	if j.UntilReady {
		return j.renderUntilReady(ctx, xr)
	}
	out, err := j.pass(ctx, xr, j.observedOf(xr.object, true))
	if err != nil {
		return err
	}
	j.addRoot(xr, out)
	return j.addResources(ctx, out, 0)
}

// pass renders an XR once.
func (j *job) pass(ctx context.Context, xr *composite, observed []*yamldoc.Doc) (*run.Output, error) {
	in := j.base
	in.XR = function.WithPath(xr.object, model.Path{"metadata", "resourceVersion"}, "999")
	in.LegacyXR = xr.legacy
	in.AllowUnnamed = true
	in.Observed = map[string]function.Resource{}
	var existing []run.Composed
	for _, doc := range observed {
		object := fields(doc)
		if err := checkObserved(doc, xr.object); err != nil {
			return nil, err
		}
		existing = append(existing, run.Composed{Object: object})
		if function.Text(object, "metadata", "name") != "" {
			in.Observed[resourceName(object)] = function.Resource{Object: object, ConnectionDetails: j.connectionDetails(object)}
		}
	}
	if len(existing) > 0 {
		in.XR = run.WithOwnField(in.XR, xr.legacy, "resourceRefs", run.References(in.XR, existing))
	}
	if xr.legacy {
		in.ConnectionDetails = j.connectionDetails(xr.object)
	}
	out := xr.composition.Run(ctx, in)
	return out, j.failure(out.Failure)
}

func (j *job) connectionDetails(object function.Object) map[string][]byte {
	ref := function.Get[function.Object](object, "spec", "writeConnectionSecretToRef")
	namespace := cmp.Or(function.Text(object, "metadata", "namespace"), function.Text(ref, "namespace"))
	return j.base.Secret(namespace, function.Text(ref, "name"))
}

func checkObserved(doc *yamldoc.Doc, xr function.Object) error {
	object := fields(doc)
	name, namespace := function.Text(object, "metadata", "name"), function.Text(xr, "metadata", "namespace")
	switch owner := controller(object); {
	case owner != nil && function.Text(owner, "uid") != run.UID(xr):
		return doc.Errorf(model.Path{"metadata", "ownerReferences"}, "observed resource %s has a controller ref but is not controlled by the XR", name)
	case namespace != "" && function.Text(object, "metadata", "namespace") != namespace:
		return doc.Errorf(model.Path{"metadata", "namespace"}, "observed resource %s is not in the same namespace as the XR", name)
	case name != "" && resourceName(object) == "":
		return doc.Errorf(model.Path{"metadata"}, "encountered composed resource without required %q annotation", run.NameAnnotation)
	}
	return nil
}

func controller(object function.Object) function.Object {
	for _, owner := range function.Objects(object, "metadata", "ownerReferences") {
		if owner["controller"] == true {
			return owner
		}
	}
	return nil
}

func (j *job) failure(failure *function.Failure) error {
	if failure == nil {
		return nil
	}
	message := failure.Message
	if failure.Remedy != "" {
		message += "; " + failure.Remedy
	} else if failure.Kind == function.Unavailable {
		message += "; serve it with --function " + failure.Subject + "=ADDRESS or =EXECUTABLE, or use --engine cli"
	}
	return &Failure{Place: j.show(failure.Location), Step: failure.Step, Message: message}
}
