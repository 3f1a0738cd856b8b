# buf generate --template buf.gen.python.yaml
# Plugins: pip install grpcio-tools, whose protoc has all three built in
version: v2
plugins:
  - {protoc_builtin: python, protoc_path: &protoc [python3, -m, grpc_tools.protoc], out: gen/python}
  - {protoc_builtin: pyi, protoc_path: *protoc, out: gen/python}
  - {protoc_builtin: grpc_python, protoc_path: *protoc, out: gen/python}
