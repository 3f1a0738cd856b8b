// protobuf-es drops U+FEFF from the start of each string that it reads, which would change an
// identifier, and with it the digest. Its only setting for that is the process's.

import { configureTextEncoding, getTextEncoding } from "@bufbuild/protobuf/wire";

const lenient = new TextDecoder("utf-8", { ignoreBOM: true });
const strict = new TextDecoder("utf-8", { ignoreBOM: true, fatal: true });

configureTextEncoding({ ...getTextEncoding(), decodeUtf8: (bytes, fatal) => (fatal ? strict : lenient).decode(bytes) });
