package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"sync/atomic"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/types/known/emptypb"
)

const programResources = 21

const programText = `import * as aws from "@pulumi/aws";

const logs = new aws.s3.Bucket("logs");

for (let i = 0; i < 10; i++) {
    const failed = new aws.sqs.Queue("failed-" + i, { tags: { logs: logs.id } });
    new aws.sqs.Queue("orders-" + i, { tags: { failed: failed.arn } });
}
`

func (b *bench) pulumi(ctx context.Context) error {
	if b.sdks == "" {
		return errors.New("name the folder of the SDKs with --sdks")
	}
	modules, err := filepath.Abs(filepath.Join(b.sdks, "node_modules"))
	if err != nil {
		return err
	}
	dir, err := b.write("pulumi/shop", map[string]string{
		"Pulumi.yaml": "name: shop\nruntime: nodejs\n", "package.json": `{"name": "shop"}`, "index.ts": programText,
	})
	if err != nil {
		return err
	}
	if err := os.Symlink(modules, filepath.Join(dir, "..", "node_modules")); err != nil {
		return err
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	server := grpc.NewServer()
	monitor := &echoMonitor{}
	pulumirpc.RegisterResourceMonitorServer(server, monitor)
	go func() { _ = server.Serve(listener) }()
	defer server.Stop()
	address := listener.Addr().String()
	bare := job{
		label: "the program alone, with no type check", dir: dir, verify: monitor.verify,
		// The real CLI checks types by default. We do not, so that would flatter us.
		env: []string{"PULUMI_NODEJS_TYPESCRIPT=true", "PULUMI_NODEJS_TRANSPILE_ONLY=true"},
		args: []string{
			"node", filepath.Join(modules, "@pulumi", "pulumi", "cmd", "run"),
			"--monitor", address, "--project", "shop", "--stack", "dev", "--dry-run", "--pwd", dir, ".",
		},
	}
	title := fmt.Sprintf("A TypeScript program of %d resources", programResources)
	return b.compare(ctx, title, bare, ours(b.binary, ourLabel, dir, programResources))
}

// An echoMonitor is the least that a program needs to run to its end.
type echoMonitor struct {
	pulumirpc.UnimplementedResourceMonitorServer
	registered atomic.Int64
}

func (*echoMonitor) SupportsFeature(context.Context, *pulumirpc.SupportsFeatureRequest) (*pulumirpc.SupportsFeatureResponse, error) {
	return &pulumirpc.SupportsFeatureResponse{}, nil
}

func (m *echoMonitor) RegisterResource(_ context.Context, request *pulumirpc.RegisterResourceRequest) (*pulumirpc.RegisterResourceResponse, error) {
	m.registered.Add(1)
	urn := fmt.Sprintf("urn:pulumi:dev::shop::%s::%s", request.GetType(), request.GetName())
	return &pulumirpc.RegisterResourceResponse{Urn: urn, Object: request.GetObject()}, nil
}

func (*echoMonitor) RegisterResourceOutputs(context.Context, *pulumirpc.RegisterResourceOutputsRequest) (*emptypb.Empty, error) {
	return &emptypb.Empty{}, nil
}

func (m *echoMonitor) verify([]byte) error {
	registered := m.registered.Swap(0)
	if registered < programResources {
		return fmt.Errorf("it registered %d resources, not %d", registered, programResources)
	}
	return nil
}
