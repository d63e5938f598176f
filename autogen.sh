#!/bin/sh
# Makes the configure script of a git checkout.
set -eu
cd "$(dirname "$0")"
mkdir -p m4
autoreconf --install
