# buf generate --template buf.gen.python.yaml
# Plugins: protoc and grpc_python_plugin, from conda-forge's libgrpc or Debian's protobuf-compiler-grpc
version: v2
plugins:
  - {protoc_builtin: python, out: gen/python}
  - {protoc_builtin: pyi, out: gen/python}
  - {local: grpc_python_plugin, out: gen/python}
