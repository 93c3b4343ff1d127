#!/usr/bin/env bash
# Runs the opt-in tests against a real Ghost and a real Bluesky PDS, installed once into FOLDER.
# Needs Linux, root, micromamba and iproute2. Both servers run in a network namespace with loopback only.
set -euo pipefail
project=$(cd "$(dirname "$0")/.." && pwd)
mkdir -p "${1:?usage: $0 FOLDER}" && cd "$1"
export PATH=$PWD/node/bin:$PWD/tools/node_modules/.bin:$PATH

build_sqlite() {
  (cd "$1/node_modules/better-sqlite3" && CFLAGS=-O0 CXXFLAGS=-O0 \
    node "$node/lib/node_modules/npm/node_modules/node-gyp/bin/node-gyp.js" rebuild --release --nodedir="$node")
}

if [ ! -e installed ]; then
  node=$PWD/node
  micromamba create -y -q -p "$node" -c conda-forge nodejs=22
  npm install --prefix tools pnpm@12.4.2
  tar xzf "$(npm pack --silent ghost@6.65.0)"
  (cd package && pnpm install --prod --frozen-lockfile --ignore-scripts --registry "$(npm config get registry)")
  build_sqlite package
  npm install --prefix pds --ignore-scripts @atproto/dev-env@0.6.7
  build_sqlite pds
  touch installed
fi

rm -f package/content/data/ci.db
cat > package/config.ci.json <<JSON
{"url": "http://127.0.0.1:12368", "server": {"host": "127.0.0.1", "port": 12368},
 "database": {"client": "better-sqlite3", "connection": {"filename": "$PWD/package/content/data/ci.db"}},
 "paths": {"contentPath": "$PWD/package/content"}, "privacy": {"useTinfoil": true},
 "updateCheck": {"url": ""}, "mail": {"transport": "stub"}, "security": {"staffDeviceVerification": false}}
JSON
echo "import {TestNetworkNoAppView as N} from '@atproto/dev-env'; await N.create({pds: {port: 12583}})" > pds/start.mjs

PROJECT=$project unshare -n bash -c '
  ip link set lo up
  trap "kill \$(jobs -p)" EXIT
  (cd package && NODE_ENV=ci exec node index.js) > ghost.log 2>&1 &
  (cd pds && exec node start.mjs) > pds.log 2>&1 &
  for address in 12368/ghost/api/admin/site/ 12583/xrpc/_health; do
    curl -sf --noproxy "*" --retry 90 --retry-all-errors --retry-delay 1 -o /dev/null "http://127.0.0.1:$address"
  done
  cd "$PROJECT"
  TEST_GHOST_URL=http://127.0.0.1:12368 TEST_BLUESKY_URL=http://127.0.0.1:12583 \
    "${PYTHON:-.venv/bin/python}" -m pytest -n 0 tests/integrations/publishers/test_real_servers.py -k "ghost or bluesky"
'
