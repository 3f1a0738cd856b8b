# buf generate --template buf.gen.typescript.yaml
# Plugin: npm install --global @bufbuild/protoc-gen-es. Serve or call with @connectrpc/connect-node.
version: v2
plugins:
  - {local: protoc-gen-es, out: gen/typescript, opt: [target=ts, import_extension=js]}
