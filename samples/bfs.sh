#!/bin/sh
# Prints each node's distance from node 0 in a small graph. Arguments go to `kiln run`, as in --on vulkan.
set -eu
source=$(dirname "$0")/bfs.cl
data=$(mktemp -d)
trap 'rm -r "$data"' EXIT

distances=0,-1,-1,-1,-1,-1,-1,-1
level=0
while :; do
    kiln run "$source" -E expand --global 8 --local 4 "$@" --arg first_edges=0,2,3,5,6,7,7,7,8 \
        --arg edges=1,2,3,3,4,5,6,0 --arg "distances=$distances" --arg reached=zeros:8 --arg "level=$level" \
        --save "reached=$data/reached.npy"
    kiln run "$source" -E advance --global 8 --local 4 "$@" --arg "distances=$distances" \
        --arg "reached=$data/reached.npy" --arg found=0 --arg "level=$level" \
        --save "distances=$data/distances.npy" --print found --print distances >"$data/printed"
    [ "$(head -n 1 "$data/printed")" -ne 0 ] || break
    distances=$data/distances.npy
    level=$((level + 1))
done
tail -n 1 "$data/printed"
