//! Advice on what to install when there is no OpenCL device.

use opencl3::device::CL_DEVICE_TYPE_ALL;

use super::Platform;

const IDLE_POCL: &str = "PoCL is installed, but lists no device. It does that if it can't write to its \
                         cache in ~/.cache/pocl: set POCL_CACHE_DIR to a folder that you can write to.";
const RUSTICL: &str = "Mesa's driver, Rusticl, lists no device until it is switched on: set \
                       RUSTICL_ENABLE=radeonsi for AMD, or iris for Intel.";

/// The text of `/etc/os-release`, which names a Linux distribution.
pub(super) struct OsRelease(pub String);

impl OsRelease {
    pub fn read() -> Self {
        Self(std::fs::read_to_string("/etc/os-release").unwrap_or_default())
    }

    /// Whether it is this distribution, or derives from it.
    pub fn is(&self, family: &str) -> bool {
        self.has(|key| key == "ID" || key == "ID_LIKE", family)
    }

    /// Whether it is the release of Debian or Ubuntu with this code name, or derives from it.
    pub fn is_release(&self, name: &str) -> bool {
        self.has(|key| key.ends_with("_CODENAME"), name)
    }

    fn has(&self, is_key: fn(&str) -> bool, word: &str) -> bool {
        (self.0.lines().filter_map(|line| line.split_once('=')))
            .filter(|(key, _)| is_key(key))
            .any(|(_, words)| words.split(['"', '\'', ' ']).any(|it| it == word))
    }
}

/// What to install on this system to get an OpenCL device.
pub(crate) fn installation_advice() -> String {
    let advice = advice_for(std::env::consts::OS, &OsRelease::read());
    let is_idle_pocl = |platform: &Platform| {
        platform.is_pocl()
            && platform.handle.get_devices(CL_DEVICE_TYPE_ALL).unwrap_or_default().is_empty()
    };
    match Platform::all().is_ok_and(|all| all.iter().any(is_idle_pocl)) {
        true => format!("{IDLE_POCL}\n{advice}"),
        false => advice,
    }
}

fn advice_for(system: &str, release: &OsRelease) -> String {
    let is = |family| release.is(family);
    let (pocl, gpu) = match system {
        "macos" => {
            return "macOS comes with OpenCL, except in most virtual machines. PoCL runs on any \
                    CPU: `brew install pocl`, and set OPENCL_DYLIB_PATH to its loader, \
                    $(brew --prefix opencl-icd-loader)/lib/libOpenCL.dylib"
                .into();
        }
        "windows" => ("see https://portablecl.org", "the maker's current graphics driver"),
        _ if is("debian") || is("ubuntu") => (
            // PoCL's package does not depend on the loader.
            "sudo apt install pocl-opencl-icd ocl-icd-libopencl1",
            "NVIDIA's own driver, intel-opencl-icd, or mesa-opencl-icd for AMD and Intel",
        ),
        _ if is("fedora") || is("rhel") => (
            "sudo dnf install pocl ocl-icd",
            "NVIDIA's own driver, intel-compute-runtime, or rocm-opencl for AMD",
        ),
        _ if is("arch") => (
            "sudo pacman -S pocl ocl-icd",
            "opencl-nvidia, intel-compute-runtime, or rocm-opencl-runtime for AMD",
        ),
        _ if is("suse") => (
            "sudo zypper install pocl libOpenCL1",
            "NVIDIA's own driver, intel-opencl, or Mesa-libRusticlOpenCL for AMD",
        ),
        _ => ("install the packages pocl and ocl-icd", "its maker's OpenCL driver"),
    };
    let advice = format!("PoCL runs on any CPU: {pocl}\nFor a GPU, install {gpu}.");
    if system == "windows" { advice } else { format!("{advice}\n{RUSTICL}") }
}

#[cfg(test)]
mod tests {
    use super::{OsRelease, advice_for};

    #[test]
    fn advice_fits_the_system() {
        for (system, release, command) in [
            ("linux", "ID=linuxmint\nID_LIKE=\"ubuntu debian\"", "apt install pocl-opencl-icd"),
            ("linux", "ID=debian", "ocl-icd-libopencl1"),
            ("linux", "NAME=Fedora\nID=fedora", "dnf install pocl"),
            ("linux", "ID=manjaro\nID_LIKE=arch", "pacman -S pocl"),
            ("linux", "ID=\"opensuse-leap\"\nID_LIKE=\"suse opensuse\"", "zypper install pocl"),
            ("linux", "", "pocl and ocl-icd"),
            ("windows", "", "graphics driver"),
            ("macos", "", "brew install pocl"),
        ] {
            let advice = advice_for(system, &OsRelease(release.into()));
            assert!(advice.contains(command) && advice.contains("PoCL"), "{advice}");
            assert_eq!(advice.contains("RUSTICL_ENABLE=radeonsi"), system == "linux", "{advice}");
        }
    }
}
