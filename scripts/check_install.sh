#!/bin/sh
# Installs semrel from a wheel, a source package and git, each into a new environment outside the checkout, and scores a
# pair with the installed folder read-only. Usage: scripts/check_install.sh PYTHON...
set -eu
checkout=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'chmod -R u+w "$work"; rm -rf "$work"' EXIT
cd "$work"
unset PYTHONPATH
"$1" -m venv tools
tools/bin/pip install --quiet build
tools/bin/python -m build --outdir dist "$checkout" > /dev/null
# Root can write anywhere, unless it gives that up.
[ "$(id -u)" = 0 ] && unprivileged="setpriv --bounding-set=-dac_override,-fowner" || unprivileged=

for python in "$@"; do
    for package in dist/*.whl dist/*.tar.gz "git+file://$checkout"; do
        "$python" -m venv env
        env/bin/pip install --quiet "$package"
        chmod -R a-w env
        score=$(SEMREL_HOME="$work/home" XDG_CACHE_HOME="$work/cache" $unprivileged env/bin/semrel score car wheel)
        test -z "$(find env -name '*.nbi')"
        test -f env/lib/*/site-packages/semrel/py.typed -a -f env/lib/*/site-packages/semrel/server/page/index.html
        env/bin/semrel serve 2>&1 | grep -q 'pip install'
        echo "$(env/bin/python --version), $package: $score"
        chmod -R u+w env
        rm -rf env
    done
done
