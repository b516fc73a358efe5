VERSION ?= $(shell git describe --tags --always --dirty)
BUILD = CGO_ENABLED=0 go build -trimpath -ldflags "-s -w -X main.release=$(VERSION)"
PLATFORMS = linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64

.PHONY: build test lint bench dist

build:
	$(BUILD) -o leadline ./cmd/leadline

test:
	go test -race -timeout 45m ./...

lint:
	go vet ./...
	golangci-lint run

bench:
	go test ./bench -bench . -benchtime 1x -timeout 60m

# One archive per platform, with the docs and the example.
dist:
	rm -rf dist
	set -e; for platform in $(PLATFORMS); do \
		os=$${platform%/*}; arch=$${platform#*/}; name=leadline-$(VERSION)-$$os-$$arch; \
		mkdir -p dist/$$name; \
		GOOS=$$os GOARCH=$$arch $(BUILD) -o dist/$$name/ ./cmd/leadline; \
		git ls-files README.md CHANGELOG.md LICENSE docs examples | tar -cf - -T - | tar -xf - -C dist/$$name; \
		tar -czf dist/$$name.tar.gz -C dist $$name; \
		rm -r dist/$$name; \
	done
