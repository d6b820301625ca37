"""Intel's and Mesa's current GPU drivers, unpacked from Debian unstable and given a pretended GPU.

python tests/matrix/current_drivers.py FOLDER          fills the folder, and installs nothing
"""

import subprocess
import sys
from pathlib import Path

PACKAGES = ("intel-opencl-icd", "mesa-opencl-icd", "mesa-drm-shim", "mesa-vulkan-drivers")
LIBRARIES = "/usr/lib/x86_64-linux-gnu"
TRUSTED = "warps,progress,fma"  # No trial can pass where nothing executes.
FENCES = "libfinished_fences.so"
KEYRING = "/usr/share/keyrings/debian-archive-keyring.gpg"


def intel(family, shape):
    return {
        "OCL_ICD_VENDORS": f"{LIBRARIES}/intel-opencl/libigdrcl.so",
        "NEOReadDebugKeys": "1",
        "SetCommandStreamReceiver": "5",  # Takes commands, and executes none.
        "UseAubStream": "0",
        "ProductFamilyOverride": family,
        "HardwareInfoOverride": shape,
        "COCLPY_DEVICE": "Graphics",
        "COCLPY_TRUST": TRUSTED,
    }


def mesa(drivers, shim="", **settings):
    preload = {"LD_PRELOAD": f"{LIBRARIES}/lib{shim}_noop_drm_shim.so", "COCLPY_TRUST": TRUSTED}
    return {
        "OCL_ICD_VENDORS": f"{LIBRARIES}/libRusticlOpenCL.so.1",
        "RUSTICL_ENABLE": drivers,
        "COCLPY_DEVICE": "rusticl",
        "COCLPY_INEXACT": "allow",
        **(preload if shim else {}),
        **settings,
    }


def executing(folder):
    """The settings of the drivers that compute."""
    vulkan = str(next(folder.glob("root/usr/share/vulkan/icd.d/lvp_icd*.json"), ""))
    zink = {"GALLIUM_DRIVER": "zink", "LIBGL_ALWAYS_SOFTWARE": "1", "VK_DRIVER_FILES": vulkan}
    return {"llvmpipe": mesa("llvmpipe"), "zink": mesa("llvmpipe", **zink)}


PRETENDED = {
    "arc-a": intel("dg2", "8x4x16"),
    "arc-b": intel("bmg", "5x4x8"),
    "navi31": mesa("radeonsi", "amdgpu", AMDGPU_GPU_ID="navi31"),
    "m1": mesa("asahi", "asahi", LD_PRELOAD=f"{FENCES} libasahi_noop_drm_shim.so"),
    # Its fma fails to build, so that trial ends before anything has to execute.
    "a750": mesa("freedreno,msm", "freedreno", FD_GPU_ID="750", COCLPY_TRUST="warps,progress"),
}
WITH_FP64 = ("arc-b",)


def action_on(name):
    """The others fail even a plain copy."""
    return "launch" if name in ("arc-a", "navi31") else "build"


def wrapped(folder, settings):
    """The start of a command that alone sees the unpacked libraries over the system's."""
    overlay = 'mount -t overlay overlay -o "ro,lowerdir=$0:/usr/lib" /usr/lib && exec env "$@"'
    assignments = [f"{name}={value}" for name, value in settings.items()]
    return ["unshare", "--mount", "sh", "-c", overlay, str(folder / "root/usr/lib"), *assignments]


def unpack(folder):
    for name in ("lists/partial", "archives/partial", "root"):
        (folder / name).mkdir(parents=True, exist_ok=True)
    query = ["apt-get", "indextargets", "--format", "$(REPO_URI)"]
    mirrors = subprocess.check_output(query, text=True).split()
    mirror = next(each for each in mirrors if each.endswith("/debian/"))
    (folder / "sources.list").write_text(f"deb [signed-by={KEYRING}] {mirror} sid main\n")
    (folder / "status").touch()
    places = {
        "Etc::SourceList": "sources.list",
        "Etc::SourceParts": "root",
        "State::Lists": "lists",
        "State::status": "status",
        "Cache": "",
    }
    apt = ["apt-get", "-qq", *(f"-oDir::{key}={folder / name}" for key, name in places.items())]
    subprocess.run([*apt, "update"], check=True)
    download = ["install", "-y", "--download-only", "--no-install-recommends"]
    subprocess.run([*apt, *download, *PACKAGES], check=True)
    for package in folder.glob("archives/*.deb"):
        subprocess.run(["dpkg-deb", "-x", package, folder / "root"], check=True)
    source = Path(__file__).with_name("finished_fences.c")
    subprocess.run(
        ["cc", "-shared", "-fPIC", source, "-o", folder / f"root{LIBRARIES}" / FENCES], check=True
    )


if __name__ == "__main__":
    unpack(Path(sys.argv[1]).resolve())
