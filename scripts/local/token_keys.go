package local

import (
	"context"
	"crypto/rand"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ssm"

	"github.com/tact-notify/tact/scripts/local/fake/wire"
)

// withTokenKeys answers for the secret that holds the token keys, and leaves other parameters to next.
func (rt *Runtime) withTokenKeys(next wire.Service) wire.Service {
	keys := rt.options.TokenKeys
	if keys == nil {
		key := "the-same-key-for-every-simulation"
		if rt.options.RealTime { // Web pages can reach a served stack, so its key must be a secret.
			key = rand.Text() + rand.Text()
		}
		keys = func() string {
			if rt.data != nil {
				return rt.data.tokenKey
			}
			return key
		}
	}
	name := rt.stack.Function(apiName).Env["TACT_TOKEN_KEYS"]
	return func(ctx context.Context, r wire.Request) wire.Response {
		if in, err := wire.Input[ssm.GetParameterInput](r); r.Operation != "GetParameter" || err != nil || aws.ToString(in.Name) != name {
			return next(ctx, r)
		}
		return wire.JSON(map[string]any{"Parameter": map[string]string{"Type": "SecureString", "Value": keys()}})
	}
}
