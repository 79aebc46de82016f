#!/usr/bin/env bash
# install.sh BUILD_FOLDER: installs a wheel of what is built there into build-python/. It compiles nothing.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."
source tools/setup.sh

python_environment
build-python/bin/pip install --quiet --disable-pip-version-check --force-reinstall --no-deps --no-build-isolation \
    --config-settings "cmake.define.WEIR_BUILT=$1" .
