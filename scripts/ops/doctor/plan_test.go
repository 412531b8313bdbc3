package doctor_test

import (
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/tact-notify/tact/scripts/ops/doctor"
	"github.com/tact-notify/tact/shared/model/channel"
)

var million = doctor.Goal{Followers: 1_000_000, Within: 10 * time.Minute, Channel: channel.Email}

func (a *account) plan(g doctor.Goal) map[string]doctor.Setting {
	plan, err := doctor.PlanFor(a.Context(), a.target(), g)
	a.must(err)
	settings := map[string]doctor.Setting{}
	for _, s := range plan.Settings {
		settings[s.Name] = s
	}
	return settings
}

func TestAPlanReadsTheAccountAndIsMetOnceItIsFollowed(t *testing.T) {
	t.Parallel()
	a := newAccount(t)
	a.parameters["EmailConcurrency"] = "3"
	a.answers["account"] = `{"SendQuota":{"MaxSendRate":14,"Max24HourSend":50000}}`
	a.answers["/2016-08-19/account-settings"] = `{"AccountLimit":{"UnreservedConcurrentExecutions":10}}`
	a.answers["DescribeTable"] = `{"Table":{"WarmThroughput":{"ReadUnitsPerSecond":12001,"WriteUnitsPerSecond":4001},
		"GlobalSecondaryIndexes":[{"IndexName":"Index1","WarmThroughput":{"WriteUnitsPerSecond":4002}}]}}`
	a.apply("channels: {email: {rate: 13}}")
	before := a.plan(million)
	for name, have := range map[string]int{
		"EmailConcurrency": 3, "channels.email.rate": 13, "SES: sending rate": 14, "SES: sending quota for 24 hours": 50_000, "Lambda: concurrent executions": 10,
		"DynamoDB: warm writes of the table": 4001, "DynamoDB: warm reads of the table": 12_001, "DynamoDB: warm writes of Index1": 4002,
	} {
		if s := before[name]; s.Have == nil || *s.Have != have || s.Assumed || !s.Raise || !strings.Contains(s.Fix, strconv.Itoa(s.Need)) {
			t.Errorf("%s is %+v; want it read as %d, and raised", name, s, have)
		}
	}
	if rate := before["SES: sending rate"].Need; rate < 1_000_000/600 || rate > 2*1_000_000/600 {
		t.Errorf("a million in 10 minutes are said to need %d a second", rate)
	}

	for name, s := range before {
		if s.Kind == "parameter" {
			a.parameters[name] = strconv.Itoa(s.Need)
		}
	}
	a.apply("channels: {email: {rate: " + strconv.Itoa(before["channels.email.rate"].Need) + "}}")
	a.answers["account"] = `{"SendQuota":{"MaxSendRate":5000,"Max24HourSend":-1}}`
	for name, s := range a.plan(million) {
		if (s.Kind != "quota" || strings.HasPrefix(name, "SES")) && (s.Raise || s.Fix != "") {
			t.Errorf("%s is still %+v", name, s)
		}
	}
}

func TestASlowPlanAsksForNeitherASlowChannelNorAllItsMailInADay(t *testing.T) {
	t.Parallel()
	a := newAccount(t)
	a.answers["DescribeTable"] = denied
	plan := a.plan(doctor.Goal{Followers: 1_000_000, Within: 48 * time.Hour, Channel: channel.Email})
	if rate := plan["channels.email.rate"]; rate.Need != 8 || !strings.Contains(rate.Fix, "all that the provider takes in a second, at least 8") {
		t.Errorf("the rate is %+v", rate)
	}
	if daily := plan["SES: sending quota for 24 hours"].Need; daily != 691_200 {
		t.Errorf("8 a second are said to need %d a day", daily)
	}
}

func TestAPlanSaysWhatItCouldNotRead(t *testing.T) {
	t.Parallel()
	a := newAccount(t)
	a.answers["account"], a.answers["DescribeTable"], a.answers["/2016-08-19/account-settings"] = denied, denied, denied
	for name, s := range a.plan(million) {
		if s.Kind == "quota" && !s.Assumed {
			t.Errorf("%s counts as read: %+v", name, s)
		}
	}
}

func TestEachChannelIsPlannedWithParametersOfTheTemplate(t *testing.T) {
	t.Parallel()
	template, err := os.ReadFile("../../../template.yaml")
	if err != nil {
		t.Fatal(err)
	}
	for name, value := range doctor.DefaultParameters {
		if !strings.Contains(string(template), "  "+name+":\n    Type: Number\n    Default: "+value+"\n") {
			t.Errorf("template.yaml does not give %s the default %s", name, value)
		}
	}
	for _, spec := range channel.Specs {
		plan, err := doctor.PlanFor(t.Context(), doctor.Target{}, doctor.Goal{Followers: 1000, Within: time.Minute, Channel: spec.Name})
		if err != nil {
			t.Fatal(err)
		}
		for _, s := range plan.Settings {
			if !s.Assumed || (s.Kind == "parameter" && doctor.DefaultParameters[s.Name] == "") {
				t.Errorf("%s: %+v", spec.Name, s)
			}
		}
	}
}
