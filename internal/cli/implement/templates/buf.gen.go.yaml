# buf generate --template buf.gen.go.yaml
# Plugins: go install google.golang.org/protobuf/cmd/protoc-gen-go@latest
#          go install google.golang.org/grpc/cmd/protoc-gen-go-grpc@latest
version: v2
managed:
  enabled: true
  override:
    - {file_option: go_package_prefix, value: example.com/your/module/gen}
plugins:
  - {local: protoc-gen-go, out: gen/go, opt: paths=source_relative}
  - {local: protoc-gen-go-grpc, out: gen/go, opt: paths=source_relative}
