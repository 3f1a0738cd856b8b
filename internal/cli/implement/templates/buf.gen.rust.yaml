# buf generate --template buf.gen.rust.yaml
# Plugins: cargo install protoc-gen-prost protoc-gen-tonic
version: v2
plugins:
  - {local: protoc-gen-prost, out: gen/rust}
  - {local: protoc-gen-tonic, out: gen/rust}
