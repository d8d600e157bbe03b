#!/usr/bin/env bash
# Installs the npm packages that editors/package-lock.json names, and Node.js if there is none.
set -euo pipefail
cd "$(dirname "$0")/../editors"

# Debian's npm conflicts with other builds of Node.js, which bring their own.
command -v npm >/dev/null || ../scripts/install-packages.sh node
npm ci --omit=optional --loglevel=error
node tools/protocol-schema.js node_modules/.cache/dap-schema.json
