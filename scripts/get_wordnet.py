"""Make sure that WordNet 3.0's files can be found, for the Makefile's targets.

If they are neither on the machine nor to be had from their publisher, Debian's wordnet-base package is unpacked
into the given folder. That needs no privileges and leaves the system's package lists alone.
"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import semrel
from semrel.builder.catalogue import CATALOGUE

PRIVATE_APT = """
Dir::State::Lists "{0}/lists";
Dir::Cache "{0}/cache";
Debug::NoLocking "true";
#clear APT::Update::Pre-Invoke;
#clear APT::Update::Post-Invoke;
#clear APT::Update::Post-Invoke-Success;
"""


def unpack_debian_package(folder):
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        for part in ("lists/partial", "cache/archives/partial"):
            (scratch / part).mkdir(parents=True)
        (scratch / "apt.conf").write_text(PRIVATE_APT.format(scratch))
        apt = ["apt-get", "-c", scratch / "apt.conf"]
        # An unrelated repository may fail to update, so only the download is checked.
        subprocess.run([*apt, "update"], capture_output=True)
        download = subprocess.run([*apt, "download", "wordnet-base"], cwd=scratch, capture_output=True, text=True)
        if download.returncode:
            sys.exit(f"cannot get wordnet-base:\n{download.stderr}")
        folder.mkdir(parents=True, exist_ok=True)
        subprocess.run(["dpkg-deb", "--extract", *scratch.glob("*.deb"), folder], check=True)


if __name__ == "__main__":
    try:
        CATALOGUE["wordnet"].find_input()
    except semrel.DownloadError as error:
        if not shutil.which("apt-get"):
            sys.exit(str(error))
        print("WordNet's publisher cannot be reached: unpacking Debian's wordnet-base instead.", file=sys.stderr)
        unpack_debian_package(Path(sys.argv[1]))
