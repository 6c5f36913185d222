# shellcheck shell=bash
# Completes the file system of a component's image: adds the helpers that match the patterns, and
# every library that anything in it loads. Runs inside the node's system.
stage=$1
shift

for pattern in "$@"; do
  compgen -G "$pattern" | xargs cp --dereference --parents --target-directory="$stage"
done

# conda-forge's Go programs name the loader although ldd calls them static. ldd fails on those.
{
  compgen -G '/lib*/ld-linux*'
  find "$stage" -type f -exec ldd {} + 2>/dev/null | grep -oP '=> \K/\S+' || true
} | sort -u | xargs cp --dereference --parents --target-directory="$stage"

mkdir -m 1777 "$stage/tmp"
