# buf generate --template buf.gen.java.yaml
# Plugins: protoc, and protoc-gen-grpc-java from Maven's io.grpc:protoc-gen-grpc-java, both on PATH
#
# The message System clashes with java.lang.System under "import io.github.evidexprotocol.v1.*".
# Add "import java.lang.System;" to such a file, and write the message's name in full.
version: v2
plugins:
  - {protoc_builtin: java, out: gen/java}
  - {local: protoc-gen-grpc-java, out: gen/java}
