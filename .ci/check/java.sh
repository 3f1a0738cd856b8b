# shellcheck shell=bash
# The build has already failed on any warning of the compiler's.
mvn --batch-mode --quiet --file interop/java checkstyle:check -Dcheckstyle.consoleOutput
