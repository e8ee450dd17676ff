import * as aws from "@pulumi/aws";
import * as pulumi from "@pulumi/pulumi";
import * as random from "@pulumi/random";

const stack = pulumi.getStack();
const markets = new pulumi.Config().requireObject<string[]>("markets");

// The security team keeps this stack in a repository of its own.
const keys = new pulumi.StackReference(`acme/keys/${stack}`);

class OrderQueue extends pulumi.ComponentResource {
    public readonly url: pulumi.Output<string>;

    constructor(market: string) {
        super("acme:checkout:OrderQueue", market);
        const failed = new aws.sqs.Queue(`${market}-failed`, {}, { parent: this });
        const orders = new aws.sqs.Queue(`${market}-orders`, {
            kmsMasterKeyId: keys.requireOutput("ordersKeyId"),
            redrivePolicy: pulumi.jsonStringify({ deadLetterTargetArn: failed.arn, maxReceiveCount: 5 }),
        }, { parent: this });
        this.url = orders.url;
        this.registerOutputs({ url: this.url });
    }
}

export const queues = markets.map(market => new OrderQueue(market).url);

const receipts = new aws.s3.Bucket("receipts", {
    bucket: `acme-receipts-${stack}`,
}, { protect: true });

new aws.ssm.Parameter("receipts-url", {
    type: "String",
    value: `https://${receipts.bucketRegionalDomainName}`,
});

const password = new random.RandomString("ledger-password", { length: 32, special: false });

new aws.rds.Instance("ledger", {
    engine: "postgres",
    instanceClass: "db.t4g.medium",
    allocatedStorage: 50,
    username: "checkout",
    password: password.result,
}, { protect: true });
