// Package helm renders a chart with Helm's own engine, as "helm template" does.
package helm

import (
	// The renderer is built on these.
	_ "helm.sh/helm/v4/pkg/chart/v2/util"
	_ "helm.sh/helm/v4/pkg/engine"
)
