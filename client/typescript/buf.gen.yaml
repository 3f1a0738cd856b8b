version: v2
clean: true
plugins:
  - local: client/typescript/node_modules/.bin/protoc-gen-es
    out: client/typescript/src/gen
    opt: [target=ts, import_extension=js]
