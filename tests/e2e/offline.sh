#!/bin/sh
# Runs a command with a bare environment, in a network namespace that has only loopback:
#   tests/e2e/offline.sh .venv/bin/pytest -m e2e tests/e2e
# HOSTS_DIR (default .hosts) holds the agents' node_modules. Download the embedding model first.
set -eu

hosts=$(cd "${HOSTS_DIR:-.hosts}" && pwd)
namespaces=--net
[ "$(id -u)" = 0 ] || namespaces="--map-root-user --net"

# shellcheck disable=SC2086
exec env -i \
    PATH="$(dirname "$(command -v node)"):/usr/sbin:/usr/bin:/sbin:/bin" \
    LANG=C.UTF-8 \
    TMPDIR="${TMPDIR:-/tmp}" \
    HOSTS_DIR="$hosts" \
    HF_HOME="${HF_HOME:-$HOME/.cache/huggingface}" \
    HF_HUB_OFFLINE=1 \
    OMP_NUM_THREADS=1 \
    unshare $namespaces sh -c 'ip link set lo up && exec "$@"' offline "$@"
