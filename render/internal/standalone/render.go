package standalone

import (
	"context"
	"slices"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/yamldoc"
	"github.com/iac-advisor/iac-advisor/render/internal/cluster"
	"github.com/iac-advisor/iac-advisor/render/internal/function"
	"github.com/iac-advisor/iac-advisor/render/internal/pipeline"
	"github.com/iac-advisor/iac-advisor/render/internal/tracer"
)

// A job is a request with its files read.
type job struct {
	Request
	*repository
	// location is the Composition's.
	location model.Location
	external *pipeline.External
	// cluster and tracers are set for a tree or a simulation only.
	cluster  *cluster.Cluster
	tracers  *tracer.Set
	observed []*yamldoc.Doc
	// objects are those that functions may require. The first of a name counts.
	objects []function.Object
	// base is what every pass is given.
	base   pipeline.Input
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
	j := &job{Request: request, repository: repository, location: doc.Locate(nil), external: pipeline.NewExternal(request.Engine, repository.tree.Root)}
	defer j.external.Close()
	compiled := pipeline.Compile(doc, pipeline.Options{Tree: j.tree, Package: functions.packageOf, External: j.external})
	xr, err := readComposite(request, fields(doc), compiled)
	if err == nil {
		err = j.readWorld(xr)
	}
	if err == nil {
		err = j.run(ctx, xr)
	}
	if err != nil {
		return nil, err
	}
	return &j.result, nil
}

// readWorld reads what stands in for the cluster.
func (j *job) readWorld(xr *composite) (err error) {
	if j.observed, err = readStream(j.ObservedResources); err != nil {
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
	if j.base.Context, err = readContext(j.Request); err != nil {
		return err
	}
	schemas, err := readOpenAPI(j.RequiredSchemas)
	j.base.Objects, j.base.Schema = j.objectsOf, schemas.schema
	return err
}

func (j *job) objectsOf(apiVersion, kind string) []function.Object {
	return slices.DeleteFunc(slices.Clone(j.objects), func(object function.Object) bool {
		return text(object, "apiVersion") != apiVersion || text(object, "kind") != kind
	})
}

func (j *job) run(ctx context.Context, xr *composite) error {
	if j.Recursive || j.UntilReady {
		if err := j.loadCluster(); err != nil {
			return err
		}
	}
	if j.UntilReady {
		return j.settle(ctx, xr)
	}
	out, err := j.pass(ctx, xr, j.observedOf(xr.object, true))
	if err != nil {
		return err
	}
	j.addRoot(xr, out)
	return j.addResources(ctx, out, 0)
}

// pass renders an XR once.
func (j *job) pass(ctx context.Context, xr *composite, observed []*yamldoc.Doc) (*pipeline.Output, error) {
	in := j.base
	in.XR = function.Overlay(xr.object, function.Object{"metadata": function.Object{"resourceVersion": "999"}})
	in.LegacyXR, in.Observed = xr.legacy, map[string]function.Resource{}
	var existing []pipeline.Composed
	for _, doc := range observed {
		object := fields(doc)
		if err := checkObserved(doc, xr.object); err != nil {
			return nil, err
		}
		if existing = append(existing, pipeline.Composed{Object: object}); text(object, "metadata", "name") != "" {
			in.Observed[resourceName(object)] = function.Resource{Object: object, ConnectionDetails: j.connectionDetails(object)}
		}
	}
	if len(existing) > 0 {
		in.XR = pipeline.WithOwnField(in.XR, xr.legacy, "resourceRefs", pipeline.References(in.XR, existing))
	}
	if xr.legacy {
		in.ConnectionDetails = j.connectionDetails(xr.object)
	}
	out := xr.composition.Run(ctx, in)
	return out, j.failure(out.Failure)
}

func (j *job) connectionDetails(object function.Object) map[string][]byte {
	ref := function.Get[function.Object](object, "spec", "writeConnectionSecretToRef")
	namespace := text(ref, "namespace")
	if own := text(object, "metadata", "namespace"); own != "" {
		namespace = own
	}
	return j.base.Secret(namespace, text(ref, "name"))
}

func checkObserved(doc *yamldoc.Doc, xr function.Object) error {
	object := fields(doc)
	name, namespace := text(object, "metadata", "name"), text(xr, "metadata", "namespace")
	switch owner := controller(object); {
	case owner != nil && text(owner, "uid") != pipeline.UID(xr):
		return doc.Errorf(model.Path{"metadata", "ownerReferences"}, "observed resource %s has a controller ref but is not controlled by the XR", name)
	case namespace != "" && text(object, "metadata", "namespace") != namespace:
		return doc.Errorf(model.Path{"metadata", "namespace"}, "observed resource %s is not in the same namespace as the XR", name)
	case name != "" && resourceName(object) == "":
		return doc.Errorf(model.Path{"metadata"}, "encountered composed resource without required %q annotation", pipeline.NameAnnotation)
	}
	return nil
}

func controller(object function.Object) function.Object {
	for _, item := range function.Get[[]any](object, "metadata", "ownerReferences") {
		if owner, _ := item.(function.Object); owner["controller"] == true {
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
	if failure.Kind == function.Unavailable {
		message += "; serve it with --function " + failure.Subject + "=ADDRESS or =EXECUTABLE, or use --engine cli"
	}
	return &Failure{Place: j.show(failure.Location), Step: failure.Step, Message: message}
}
