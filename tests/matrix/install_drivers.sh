#!/usr/bin/env bash
# Installs the drivers and GPU compilers of the matrix. Needs Debian 12, root and micromamba.
# Usage: install_drivers.sh FOLDER
set -euo pipefail
drivers=$1
vendors=/etc/OpenCL/vendors

missing=()
for package in mesa-opencl-icd intel-opencl-icd oclgrind clang-15 rocm-device-libs; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
done
if ((${#missing[@]})); then
    before=$(ls "$vendors" 2>/dev/null || true)
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
    # The matrix loads these drivers by name. Unregistered, they leave the default device as it was.
    for icd in intel.icd mesa.icd rusticl.icd; do
        grep -qx "$icd" <<<"$before" || rm -f "$vendors/$icd"
    done
fi

[[ -d $drivers/intel ]] || micromamba create -q -y -p "$drivers/intel" -c conda-forge "intel-opencl-rt=2026.2"
[[ -d $drivers/pocl7 ]] || micromamba create -q -y -p "$drivers/pocl7" -c conda-forge "pocl-cpu=7.1"
[[ -d $drivers/current/root/usr ]] || python3 "$(dirname "$0")/current_drivers.py" "$drivers/current"
