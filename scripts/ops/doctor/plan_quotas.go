package doctor

import (
	"context"
	"fmt"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"
	"github.com/aws/aws-sdk-go-v2/service/sesv2"

	"github.com/tact-notify/tact/shared/model/channel"
)

// The quotas of a new account, for those that are not read.
const (
	defaultInstances                    = 1000
	defaultTableUnits                   = 40_000
	defaultWarmWrites, defaultWarmReads = 4000, 12_000
	defaultSMSRate                      = 20
)

// spareInstances are for requests, the API, the ticker and the archiver.
const spareInstances = 100

func (p *planner) hasAccount() bool { return p.inspection != nil && !p.Local }

// quota returns a setting that is yet to be read. With a default of 0 it is not known.
func quota(name string, byDefault, need int, where string) Setting {
	s := Setting{Kind: "quota", Name: name, Assumed: true, Need: need, Fix: fmt.Sprintf("ask for at least %d %s", need, where)}
	if byDefault > 0 {
		s.Have = &byDefault
	}
	return s
}

func (s *Setting) read(have int) { s.Have, s.Assumed = &have, false }

const inServiceQuotas = "in Service Quotas"

func (p *planner) addProviderQuotas(ctx context.Context) {
	vendor := p.Channel.Spec().Providers[0]
	if p.inspection != nil {
		if inForce, err := p.policy(); err == nil {
			vendor = inForce.Providers(p.Channel)[0]
		}
	}
	switch {
	case vendor == "ses":
		p.addSESQuotas(ctx)
	case vendor == "sns" && p.Channel == channel.SMS:
		p.add(quota("SNS: SMS a second", defaultSMSRate, p.size.Rate, inServiceQuotas+", and use a number that sends as fast"))
	case vendor == "sns":
		p.add(quota("SNS: messages published a second", 0, p.size.Rate, inServiceQuotas+", times the devices of each person"))
	default:
		p.add(quota(vendor+": messages a second", 0, p.size.Rate, "from whoever runs it"))
	}
}

func (p *planner) addSESQuotas(ctx context.Context) {
	const secondsInDay = 24 * 60 * 60
	rate := quota("SES: sending rate", 0, p.size.Rate, inServiceQuotas)
	daily := quota("SES: sending quota for 24 hours", 0, min(p.Followers, p.size.Rate*secondsInDay), inServiceQuotas+", on top of your other mail")
	if p.hasAccount() {
		if account, err := sesv2.NewFromConfig(p.AWS).GetAccount(ctx, &sesv2.GetAccountInput{}); err == nil && account.SendQuota != nil {
			rate.read(int(account.SendQuota.MaxSendRate))
			daily.read(int(account.SendQuota.Max24HourSend))
		}
	}
	if p.add(rate); daily.Have == nil || *daily.Have >= 0 { // SES says -1 for no limit.
		p.add(daily)
	}
	p.add(quota("EventBridge: invocations a second, for receipts", 0, p.size.Rate, inServiceQuotas))
}

func (p *planner) addLambdaQuota(ctx context.Context) {
	s := quota("Lambda: concurrent executions", defaultInstances, queueInstances(p.planned)+p.size.Receipts+spareInstances, inServiceQuotas)
	if p.hasAccount() {
		if have, err := p.lambdaQuota(ctx); err == nil {
			s.read(have)
		}
	}
	p.add(s)
}

func (p *planner) addTableQuotas(ctx context.Context) {
	p.add(quota("DynamoDB: table-level write throughput", defaultTableUnits, max(p.size.TableWrites, p.size.IndexWrites), inServiceQuotas))
	p.add(quota("DynamoDB: table-level read throughput", defaultTableUnits, p.size.TableReads, inServiceQuotas))
	const warm = "as warm throughput in the table's settings, or it throttles until it has grown"
	writes, reads := quota("DynamoDB: warm writes of the table", defaultWarmWrites, p.size.TableWrites, warm), quota("DynamoDB: warm reads of the table", defaultWarmReads, p.size.TableReads, warm)
	index := quota("DynamoDB: warm writes of Index1", defaultWarmWrites, p.size.IndexWrites, warm)
	table := p.describeTable(ctx)
	if w := table.WarmThroughput; w != nil {
		writes.read(int(aws.ToInt64(w.WriteUnitsPerSecond)))
		reads.read(int(aws.ToInt64(w.ReadUnitsPerSecond)))
	}
	for _, ix := range table.GlobalSecondaryIndexes {
		if aws.ToString(ix.IndexName) == "Index1" && ix.WarmThroughput != nil {
			index.read(int(aws.ToInt64(ix.WarmThroughput.WriteUnitsPerSecond)))
		}
	}
	p.add(writes)
	p.add(reads)
	p.add(index)
}

// describeTable returns an empty description if it cannot get the real one.
func (p *planner) describeTable(ctx context.Context) *types.TableDescription {
	if p.hasAccount() {
		if name, err := p.resource("Table"); err == nil {
			if out, err := dynamodb.NewFromConfig(p.AWS).DescribeTable(ctx, &dynamodb.DescribeTableInput{TableName: &name}); err == nil && out.Table != nil {
				return out.Table
			}
		}
	}
	return &types.TableDescription{}
}
