package model

// A GapCode is one kind of gap. Baselines and users' scripts hold its Code, so none is ever respelt.
type GapCode struct {
	Code string
	// Topic is the tool or the stage that has such gaps.
	Topic string
	// Meaning is for the manual, in Markdown.
	Meaning string
}

// GapCodes lists every code that a Gap may have, by topic.
var GapCodes []GapCode

type gapTopic string

func (t gapTopic) code(code, meaning string) string {
	GapCodes = append(GapCodes, GapCode{Code: code, Topic: string(t), Meaning: meaning})
	return code
}

const (
	anyGap        gapTopic = "Any tool"
	changeGap     gapTopic = "A change"
	hclGap        gapTopic = "OpenTofu and Terraform"
	pulumiGap     gapTopic = "Pulumi"
	crossplaneGap gapTopic = "Crossplane"
)

// The codes of gaps.
var (
	GapInternalError  = anyGap.code("internal-error", "iac-advisor crashed on the project. The other projects are still checked.")
	GapPolicyFailed   = anyGap.code("policy-failed", "A rule could not be evaluated, so the project is not known to be clean.")
	GapUnreadableFile = anyGap.code("unreadable-file", "A file or folder cannot be read: it is too large, is not text, lacks the permission, or is a link that leaves the repository.")
	GapLimit          = anyGap.code("limit", "The input is past one of the limits on its tool's page.")
	GapCLIFailed      = anyGap.code("cli-failed", "Under `--engine cli`, the installed tool failed.")

	GapBaseFailed     = changeGap.code("base-failed", "The base could not be evaluated. No step is known, and a finding counts as new only if its file changed.")
	GapBasePartial    = changeGap.code("base-partial", "Something that could not be evaluated in the base is gone, and may take resources with it.")
	GapBaseUnmatched  = changeGap.code("base-unmatched", "A project or environment of the base has no certain match, while its files remain or another appears.")
	GapVersionChanged = changeGap.code("version-changed", "A provider's locked version or an SDK's version changed.")

	GapModuleNotRead     = hclGap.code("module-not-read", "A module is neither installed nor in the cache that `iac-advisor fetch` fills. Another source or version is another gap.")
	GapUnknownInstances  = hclGap.code("unknown-instances", "An unknown value decides the `count` or `for_each` of one or more blocks.")
	GapExpression        = hclGap.code("expression", "An expression was not evaluated, so its value is unknown.")
	GapFunction          = hclGap.code("function", "A provider's function, or one that we do not know, gives an unknown value.")
	GapOutsideRepository = hclGap.code("outside-repository", "A file function leaves the repository. `try` does not hide this.")
	GapEncryptedFile     = hclGap.code("encrypted-file", "A tfvars file is encrypted by git-crypt, SOPS or the like. The variables that it may set are unknown.")
	GapTerragrunt        = hclGap.code("terragrunt", "A part of a Terragrunt unit was not evaluated, such as a source or a generated file that an unknown value decides.")
	GapTerraformStack    = hclGap.code("terraform-stack", "A Terraform Stack, which is not evaluated. It is a new gap in every change that touches the Stack.")
	GapSyntaxError       = hclGap.code("syntax-error", "A file does not parse, so nothing was evaluated. A finding gives the cause.")
	GapModuleCycle       = hclGap.code("module-cycle", "A module calls a module that it is itself in.")
	GapInterrupted       = hclGap.code("interrupted", "The evaluation was interrupted.")
	GapNotRun            = hclGap.code("not-run", "`--no-exec` kept `--engine cli` from running the installed tool.")
	GapPlanIncomplete    = hclGap.code("plan-incomplete", "The plan that was given ended with an error.")
	GapPlanDiffers       = hclGap.code("plan-differs", "The plan that was given lacks resources of the configuration.")

	GapOpaqueComponent    = pulumiGap.code("opaque-component", "The plugin that builds the component (awsx, eks) is absent or failed, or a plugin renders the manifests (Helm, Kustomize).")
	GapUnknownCount       = pulumiGap.code("unknown-count", "A placeholder, or an environment variable that was not passed, decides whether or how often a resource is made.")
	GapUnknownConfig      = pulumiGap.code("unknown-config", "A config object is encrypted as a whole or not set, so its fields are missing; or the program fails on placeholders for the keys that ESC may set.")
	GapUntrackedFile      = pulumiGap.code("untracked-file", "The program needs a file or folder that git leaves out, such as a build's output, and ran with a placeholder for it.")
	GapPlaceholderCrash   = pulumiGap.code("placeholder-crash", "The program raised an error that a placeholder may have caused.")
	GapNeedsNetwork       = pulumiGap.code("needs-network", "The program itself calls a service, or looks for credentials.")
	GapUnsupportedRuntime = pulumiGap.code("unsupported-runtime", "The language host of the program's runtime is not installed, or a compiler generates the program.")
	GapProgramNotRun      = pulumiGap.code("program-not-run", "`--no-exec` kept the program from running.")
	GapPreviewStopped     = pulumiGap.code("preview-stopped", "The real preview met a protected resource, and may have left steps out.")
	GapRuntimeMissing     = pulumiGap.code("runtime-missing", "Node.js, Python or Go is not installed. The project fails.")
	GapPackagesMissing    = pulumiGap.code("packages-missing", "The program's packages are not installed. The project fails, and the remedy gives the command.")
	GapProgramFailed      = pulumiGap.code("program-failed", "The program raised an error of its own. The project fails.")
	GapInvalidSyntax      = pulumiGap.code("invalid-syntax", "The program or a project file does not parse. The project fails.")
	GapProgramStopped     = pulumiGap.code("program-stopped", "The program passed its limit of time, memory or resources.")
	GapNoIsolation        = pulumiGap.code("no-isolation", "`--require-isolation` was given on a machine without namespaces. The project fails.")

	GapFunctionUnavailable     = crossplaneGap.code("function-unavailable", "A function of the pipeline is not built in and `--function` does not give it, or it lacks its runtime, a module or its generated models.")
	GapRequiredResourceMissing = crossplaneGap.code("required-resource-missing", "A resource depends on an EnvironmentConfig, Secret or other object that the repository lacks.")
	GapNoComposition           = crossplaneGap.code("no-composition", "The repository lacks the Composition of a composite resource (XR).")
	GapNotRendered             = crossplaneGap.code("not-rendered", "An XR is refused, or its pipeline fails. A finding gives the cause.")
	GapUnreadableManifest      = crossplaneGap.code("unreadable-manifest", "A manifest does not parse. A finding gives the cause.")
	GapSimulationStopped       = crossplaneGap.code("simulation-stopped", "A later reconcile failed, perhaps on a simulated value.")
	GapReadinessUnknown        = crossplaneGap.code("readiness-unknown", "A template or function did not mark a resource ready on its simulated status.")
	GapGuardNotOpened          = crossplaneGap.code("guard-not-opened", "No simulated status satisfied a template's condition, so the resources behind it were not rendered.")
	GapStillWaiting            = crossplaneGap.code("still-waiting", "No simulated status satisfied a required patch or a sequence.")
	GapSharedObject            = crossplaneGap.code("shared-object", "A resource is applied on top of an object in the repository, so its required fields were not checked.")
	GapCompositionNotChecked   = crossplaneGap.code("composition-not-checked", "No XR, from the repository or generated from the XRD, got through a Composition.")
	GapCompositionUnused       = crossplaneGap.code("composition-unused", "A Composition changed, and no XR, from the repository or generated from the XRD, shows what that does.")
	GapOtherRevision           = crossplaneGap.code("other-revision", "An XR is pinned to a Composition revision. The one in the repository was checked instead.")
	GapMissingSchema           = crossplaneGap.code("missing-schema", "A kind has no CRD, so its fields were not checked.")
	GapAmbiguousDefinition     = crossplaneGap.code("ambiguous-definition", "Several different XRDs or CRDs define one kind.")
	GapHelmChart               = crossplaneGap.code("helm-chart", "A Helm chart with Crossplane objects fails to render, or lacks a dependency or a required value.")
	GapUnexpandedTemplate      = crossplaneGap.code("unexpanded-template", "A manifest is a template that another tool fills in.")
	GapKustomizeBuild          = crossplaneGap.code("kustomize-build", "A Kustomize overlay does not build.")
	GapKustomizeResource       = crossplaneGap.code("kustomize-resource", "A Kustomization names a remote resource, or one outside the repository.")
	GapKustomizeHelm           = crossplaneGap.code("kustomize-helm", "A Kustomization names a Helm chart that is neither in the repository nor fetched.")
	GapKustomizePlugin         = crossplaneGap.code("kustomize-plugin", "A Kustomization has generator plugins, which were not run.")
	GapStopped                 = crossplaneGap.code("stopped", "The run was interrupted.")
)

// RemedyFetch is the remedy of every gap that a download closes.
const RemedyFetch = "run `iac-advisor fetch` first"
