#!/bin/sh
# Double-click in the Finder.
exec sh "$(dirname -- "$0")/run" serve
