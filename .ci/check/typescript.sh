# shellcheck shell=bash
cd client/typescript || exit
node_modules/.bin/biome check --error-on-warnings
node_modules/.bin/tsc --noEmit
