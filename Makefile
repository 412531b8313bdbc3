# build, test and demo need only Go.

FUNCTIONS := fanout sender receipts ticker api archiver
FUNCTION_FLAGS := -trimpath -tags lambda.norpc -ldflags '-s -w'
ADAPTER_TESTS := ./shared/... ./scripts/local/fake/table/...
COMPOSE := docker compose -f infra/compose.yaml
DYNAMODB_URL ?= http://127.0.0.1:8000

# The logical id of each function in template.yaml.
id.fanout := FanoutFunction
id.sender := SenderFunction
id.receipts := ReceiptsFunction
id.ticker := TickerFunction
id.api := ApiFunction
id.archiver := ArchiverFunction

BUILDS := $(foreach f,$(FUNCTIONS),build-$(id.$f))
INVOKES := $(addprefix invoke-,$(FUNCTIONS))

.PHONY: build test demo bench-fanout generate functions lint lint-go lint-template test-race test-iam test-moto test-mailpit test-duckdb test-browser test-dynamodb \
	local-up local-down clean $(BUILDS) $(INVOKES)

# Go records the commit itself, but not in a worktree or with -buildvcs=false.
COMMIT = $$(git describe --always --dirty --abbrev=40 --exclude='*' 2>/dev/null)
build:
	go build -ldflags "-X main.builtFrom=$(COMMIT)" -o bin/tact ./scripts/tact

test:
	go test -timeout 30m ./...

# The packages whose tests run goroutines side by side. On the virtual clock only one runs at a time.
test-race:
	go test -race ./shared/adapter/... ./scripts/local ./scripts/local/timeline ./scripts/local/fake/... ./scripts/ops/importer ./scripts/ops/console
	go test -race -run 'RealClock' ./scripts/test/acceptance

# Runs each fuzz target for FUZZTIME. Go saves an input that fails under testdata/fuzz; commit it with the fix.
FUZZTIME ?= 10s
.PHONY: fuzz
fuzz:
	@grep -r --include='*_test.go' -o '^func Fuzz[A-Za-z0-9]*' shared scripts | sort | while IFS=': ' read -r file _ target; do \
		echo "$$target"; \
		go test "./$$(dirname "$$file")" -run '^$$' -fuzz "^$$target\$$" -fuzztime $(FUZZTIME) $(FUZZFLAGS) || exit; \
	done

demo:
	@go run ./scripts/tact simulate events/scenarios/day.jsonl --policy events/scenarios/day.yaml

# 10,000 and 100,000 followers; docs/internals/scale.md has the figures, and the time that it takes.
bench-fanout:
	go test -run '^$$' -bench '^BenchmarkFanout$$' -benchtime 1x -timeout 30m ./scripts/test/bench

# A large fan-out under a model of AWS's limits. CASE picks one, as in `make bench-scale CASE=plain`.
.PHONY: bench-scale
FOLLOWERS ?= 300000
bench-scale:
	@cd scripts/test/bench && go test -run '^TestScale$$/^$(or $(CASE),.*)$$' -timeout 2h -followers $(FOLLOWERS)

# The fault simulation, and the proof that it can fail: see docs/internals/proof.md.
.PHONY: soak mutants
SEEDS ?= 10000

soak:
	go run ./scripts/test/soak -seeds $(SEEDS)

mutants:
	go run ./scripts/test/soak/mutants

# Run after changing template.yaml, a channel or a gate.
generate:
	go generate ./...

# Takes the newest IANA time zone rules; deploy afterwards.
.PHONY: zones
zones:
	scripts/update-zones.sh

clean:
	rm -rf bin .aws-sam

# Needs Linux. BENCH picks one part, as in `make bench BENCH=price`.
.PHONY: bench
bench:
	@cd scripts/test/bench && go test -run '^$$' -bench '^BenchmarkCeilings$$/($(BENCH))' -benchtime 1x -timeout 40m

# ---- Lambda. `sam build` calls build-<logical id> with ARTIFACTS_DIR set. ----

functions: $(BUILDS)

$(BUILDS): name = $(strip $(foreach f,$(FUNCTIONS),$(if $(filter build-$(id.$f),$@),$f)))
$(BUILDS):
	CGO_ENABLED=0 GOOS=linux GOARCH=arm64 go build $(FUNCTION_FLAGS) \
		-o "$(or $(ARTIFACTS_DIR),bin/$(name))/bootstrap" ./functions/$(name)

# ---- Releasing and deploying; see docs/start/installing.md and docs/start/deploying.md. ----

.PHONY: release test-release deploy
VERSION ?= $(shell git describe --tags --always --dirty)
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64
RELEASE = go run ./scripts/ops/release -version '$(VERSION)' -commit "$(COMMIT)"

release: functions
	rm -rf bin/release
	$(RELEASE) -out bin/release $(PLATFORMS)

# Only this machine's archive, since each other platform compiles everything again.
test-release: functions
	rm -rf bin/release-test
	$(RELEASE) -out bin/release-test "$$(go env GOHOSTOS)/$$(go env GOHOSTARCH)"
	TACT_TEST_RELEASE="$(CURDIR)/bin/release-test" go test -count=1 -timeout 30m ./scripts/ops/release

deploy:
	@command -v sam >/dev/null || { echo 'make deploy needs the AWS SAM CLI; install it, or see docs/start/deploying.md' >&2; exit 1; }
	sam build
	sam deploy $(strip $(if $(STACK),--stack-name $(STACK)) $(if $(REGION),--region $(REGION)) \
		$(if $(filter no,$(CONFIRM)),--no-confirm-changeset --no-progressbar) $(DEPLOY_FLAGS)) $(if $(PARAMETERS),--parameter-overrides $(PARAMETERS))

# ---- Checks that need other tools on PATH; scripts/install-tools.sh installs them. ----

lint: lint-go lint-template

lint-go:
	go vet -tags browser,iam ./...
	golangci-lint run --build-tags browser,iam ./...
	go mod tidy -diff
	@# The archive's libraries would slow each cold start on the sending path.
	! go list -deps ./functions/fanout ./functions/sender | grep -E 'parquet|service/s3$$'

# Through Python, because the launcher in conda-forge's package does not start.
lint-template:
	python -W ignore -c 'import sys; from cfnlint.runner import main; sys.exit(main())' template.yaml

NODE_TOOLS = NODE_PATH="$$(scripts/install-tools.sh)/../node/node_modules"

# The producers' TypeScript and Python types. Run `make types` after changing an event's schema.
.PHONY: types test-types
TYPE_TOOLS = tools="$$(scripts/install-tools.sh)" && PATH="$$tools:$$tools/../node/node_modules/.bin:$$PATH" $(NODE_TOOLS)

types:
	$(TYPE_TOOLS) python -B scripts/ops/types/generate.py

test-types:
	$(TYPE_TOOLS) python -B scripts/ops/types/check.py

test-iam:
	$(NODE_TOOLS) go test -tags iam -count=1 -run TestRolesUnderTheirConditions ./scripts/test/acceptance

test-moto:
	scripts/with-moto.sh go test -count=1 $(ADAPTER_TESTS)

test-mailpit:
	TACT_TEST_MAILPIT=mailpit go test -count=1 -run Mailpit ./shared/adapter/smtp

test-duckdb:
	TACT_TEST_DUCKDB=duckdb go test -count=1 -run DuckDB ./scripts/tact

# Needs chromium on PATH, or CHROMIUM. Set TACT_SCREENSHOTS to a folder to keep pictures.
test-browser:
	$(NODE_TOOLS) go test -tags browser -count=1 ./scripts/test/browser/...

# ---- With Docker: DynamoDB Local and `tact dev`, and the SAM CLI against them. ----

test-dynamodb:
	TACT_TEST_DYNAMODB="$(DYNAMODB_URL)" go test -count=1 $(ADAPTER_TESTS)

local-up:
	CGO_ENABLED=0 GOOS=linux go build -o bin/linux/tact ./scripts/tact
	$(COMPOSE) up --detach --force-recreate --wait

local-down:
	$(COMPOSE) down

# Dummy credentials keep your own out of the container.
$(INVOKES): invoke-%:
	sam build
	env -u AWS_PROFILE -u AWS_SESSION_TOKEN AWS_ACCESS_KEY_ID=local AWS_SECRET_ACCESS_KEY=local AWS_EC2_METADATA_DISABLED=true \
		sam local invoke $(id.$*) --event "$(or $(EVENT),events/$*.json)"
