package local

import (
	"cmp"
	"context"
	"fmt"
	"path"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ssm"

	"github.com/tact-notify/tact/scripts/local/fake/providers"
	"github.com/tact-notify/tact/scripts/local/fake/wire"
)

// vendorSecrets are the local stack's, by the last part of their names. They open nothing but the stand-ins.
var vendorSecrets = map[string]string{
	"webpush": `{"subject": "tact@example.com", "private_key": "dGFjdC1sb2NhbC12YXBpZC1rZXktbm90LXNlY3JldCE"}`,
	"smtp":    fmt.Sprintf(`{"host": %q, "username": %q, "password": %q}`, providers.SMTPHost, providers.SMTPUsername, providers.SMTPPassword),
	"twilio":  fmt.Sprintf(`{"account_sid": %q, "auth_token": %q, "from": "+12065550100"}`, providers.TwilioAccount, providers.TwilioToken),
	"slack":   providers.SlackToken,
}

func getParameter(_ context.Context, r wire.Request) wire.Response {
	in, err := wire.Input[ssm.GetParameterInput](r)
	if r.Operation != "GetParameter" || err != nil {
		return wire.Unsupported(r)
	}
	value := cmp.Or(vendorSecrets[path.Base(aws.ToString(in.Name))], WebhookSecret)
	return wire.JSON(map[string]any{"Parameter": map[string]string{"Type": "SecureString", "Value": value}})
}
