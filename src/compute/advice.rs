//! Advice on what to install when there is no OpenCL device.

const RUSTICL: &str = "Mesa's driver, Rusticl, lists no device until it is switched on: set \
                       RUSTICL_ENABLE=radeonsi for AMD, or iris for Intel.";

/// What to install on this system to get an OpenCL device.
pub(crate) fn installation_advice() -> String {
    let release = std::fs::read_to_string("/etc/os-release").unwrap_or_default();
    advice_for(std::env::consts::OS, &release)
}

fn advice_for(system: &str, os_release: &str) -> String {
    let families: Vec<&str> = os_release
        .lines()
        .filter_map(|line| line.strip_prefix("ID=").or_else(|| line.strip_prefix("ID_LIKE=")))
        .flat_map(|names| names.trim_matches(['"', '\'']).split_whitespace())
        .collect();
    let is = |family| families.contains(&family);
    let (pocl, gpu) = match system {
        "macos" => {
            return "macOS comes with OpenCL, except in most virtual machines. PoCL runs on any \
                    CPU: `brew install pocl`, and set OPENCL_DYLIB_PATH to its loader, \
                    $(brew --prefix opencl-icd-loader)/lib/libOpenCL.dylib"
                .into();
        }
        "windows" => ("see https://portablecl.org", "the maker's current graphics driver"),
        _ if is("debian") || is("ubuntu") => (
            "sudo apt install pocl-opencl-icd",
            "NVIDIA's own driver, intel-opencl-icd, or mesa-opencl-icd for AMD",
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
    use super::advice_for;

    #[test]
    fn advice_fits_the_system() {
        for (system, release, command) in [
            ("linux", "ID=linuxmint\nID_LIKE=\"ubuntu debian\"", "apt install pocl-opencl-icd"),
            ("linux", "NAME=Fedora\nID=fedora", "dnf install pocl"),
            ("linux", "ID=manjaro\nID_LIKE=arch", "pacman -S pocl"),
            ("linux", "ID=\"opensuse-leap\"\nID_LIKE=\"suse opensuse\"", "zypper install pocl"),
            ("linux", "", "pocl and ocl-icd"),
            ("windows", "", "graphics driver"),
            ("macos", "", "brew install pocl"),
        ] {
            let advice = advice_for(system, release);
            assert!(advice.contains(command) && advice.contains("PoCL"), "{advice}");
            assert_eq!(advice.contains("RUSTICL_ENABLE=radeonsi"), system == "linux", "{advice}");
        }
    }
}
