#!/usr/bin/env bash
# Gradescope runs this once, as root, when it builds the image.
set -euo pipefail
source="$(cd "$(dirname "$0")" && pwd)"
root="$(dirname "$source")"
umask 022

# Ubuntu 22.04 has Python 3.10, which Gradescope's own harness needs left alone, and its python3.11
# package is a release candidate. uv uses a matching Python if there is one, or else fetches it.
if ! python3 -m pip --version >/dev/null 2>&1; then
    apt-get update
    DEBIAN_FRONTEND=noninteractive apt-get install -y python3-pip
fi
python3 -m pip install --quiet --no-cache-dir --upgrade --target "$root/tools" uv
uv="$root/tools/bin/uv"
# Not under /root, since students' code runs as another user.
export UV_PYTHON_INSTALL_DIR="$root/python" UV_NO_CACHE=1
"$uv" venv --clear --no-project --python "$(cat "$source/python-version")" "$root/venv"
"$uv" pip install --compile-bytecode --python "$root/venv" -r "$source/requirements.txt"
rm -rf "$root/tools"

"$root/venv/bin/python" -m compileall -q "$source/kit/autograder"
# A broken autograder should fail here, in front of the instructor, and not on a student's work.
PYTHONPATH="$source/kit" "$root/venv/bin/python" -P -m autograder.classroom.gradescope.run \
    "$root" --rehearse
