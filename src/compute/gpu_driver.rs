//! The OpenCL driver to install when OpenGL is on a GPU and OpenCL is not.

use serde::Serialize;

use super::advice::OsRelease;
use super::{Device, DeviceKind, Platform, Vendor};

/// What would let OpenCL use the GPU that OpenGL is on, if `device` is used for want of a GPU.
pub(crate) fn gpu_driver_advice(gl_vendor: &str, device: &Device) -> Option<String> {
    let is_gpu = |device: &Device| device.kind() == DeviceKind::Gpu && device.flaw().is_none();
    // A user who chose the CPU over a GPU lacks no driver.
    if is_gpu(device) || Device::all().is_ok_and(|all| all.iter().any(is_gpu)) {
        return None;
    }
    let has_rusticl = Platform::all().is_ok_and(|all| all.iter().any(Platform::is_rusticl));
    Some(GpuDriver::for_gl(gl_vendor, has_rusticl)?.advice)
}

/// A missing driver. The fields' names are those of `doctor --json`, which `scripts/run` reads.
#[derive(Debug, PartialEq, Serialize)]
pub(crate) struct GpuDriver {
    /// One or two sentences.
    pub advice: String,
    /// The command that installs it, if the distribution has a package.
    pub command: Option<String>,
    /// The value of `RUSTICL_ENABLE` that it needs, if it is Mesa's.
    pub rusticl_enable: Option<&'static str>,
}

struct System {
    name: &'static str,
    release: OsRelease,
    /// The version of NVIDIA's kernel module, such as `580.178.04`.
    nvidia_version: Option<String>,
    has_rusticl: bool,
}

impl GpuDriver {
    /// This system's driver for the GPU that `GL_VENDOR` names. Software has none.
    pub fn for_gl(gl_vendor: &str, has_rusticl: bool) -> Option<Self> {
        let nvidia_version = std::fs::read_to_string("/sys/module/nvidia/version").ok();
        let (name, release) = (std::env::consts::OS, OsRelease::read());
        Self::on(Vendor::of_gpu(gl_vendor)?, &System { name, release, nvidia_version, has_rusticl })
    }

    fn on(maker: Vendor, system: &System) -> Option<Self> {
        let (name, rusticl_enable) = match maker {
            Vendor::Nvidia => ("NVIDIA", None),
            Vendor::Amd => ("AMD", Some("radeonsi")),
            Vendor::Intel => ("Intel", Some("iris")),
            Vendor::Arm => ("Arm", None),
            Vendor::Qualcomm => ("Qualcomm", None),
            Vendor::Apple | Vendor::Mesa => return None,
        };
        let driver = |cure: String, command, rusticl_enable| {
            let advice = format!("OpenGL is on {name}'s GPU, but OpenCL is not. {cure}.");
            Some(Self { advice, command, rusticl_enable })
        };
        let by_hand = |what: String| driver(format!("Install {what}"), None, None);
        match system.name {
            // OpenCL is part of the system, and there is no other driver for its GPUs.
            "macos" => return None,
            "windows" => {
                return by_hand(format!(
                    "the current graphics driver from {name}'s own site, which includes OpenCL"
                ));
            }
            _ => {}
        }

        let packages = Packages::of(system);
        let install =
            |package: &str| Some(format!("sudo {} {package}", packages.as_ref()?.manager));
        let own = packages.as_ref().and_then(|packages| match maker {
            Vendor::Nvidia => install(packages.nvidia.as_ref()?),
            Vendor::Intel => install(packages.intel?),
            _ => None,
        });
        let mesa = packages.as_ref().and_then(|packages| packages.rusticl);
        match (own, rusticl_enable) {
            // Intel's current driver has dropped the GPUs before the 11th generation of Core.
            (Some(command), Some(value)) if let Some(mesa) = mesa => {
                let cure = format!(
                    "Run `{command}`, or for an older GPU install {mesa} and set \
                     RUSTICL_ENABLE={value}"
                );
                driver(cure, Some(command), None)
            }
            (Some(command), _) => driver(format!("Run `{command}`"), Some(command), None),
            (None, Some(value)) if let Some(command) = mesa.and_then(install) => {
                let (cure, command) = match system.has_rusticl {
                    true => ("Mesa's driver is installed, so".into(), None),
                    false => (format!("Run `{command}`, and"), Some(command)),
                };
                driver(format!("{cure} set RUSTICL_ENABLE={value}"), command, Some(value))
            }
            (None, Some(value)) if packages.is_none() => {
                let cure =
                    format!("Install Mesa's driver, Rusticl, and set RUSTICL_ENABLE={value}");
                driver(cure, None, Some(value))
            }
            _ if maker == Vendor::Amd => by_hand(
                "rocm-opencl-runtime from AMD's ROCm repository, as this release's Mesa is too old"
                    .into(),
            ),
            _ => by_hand(format!("{name}'s OpenCL driver, in the version of its graphics driver")),
        }
    }
}

/// A distribution's packages of OpenCL drivers, with the loader where they may not depend on it.
struct Packages {
    manager: &'static str,
    nvidia: Option<String>,
    intel: Option<&'static str>,
    rusticl: Option<&'static str>,
}

impl Packages {
    fn of(System { release, nvidia_version, .. }: &System) -> Option<Self> {
        // NVIDIA's package must be of the branch that is running, or it replaces the whole driver.
        let branch = || nvidia_version.as_ref()?.split('.').next()?.parse::<u32>().ok();
        let is_any = |names: &[&str]| names.iter().any(|name| release.is_release(name));
        // In these releases, Rusticl is missing or has no AMD driver.
        let has_old_mesa = is_any(&["buster", "bullseye", "bookworm", "bionic", "focal", "jammy"]);
        let apt_rusticl = (!has_old_mesa).then_some("mesa-opencl-icd");
        let (manager, nvidia, intel, rusticl) = if release.is("ubuntu") {
            let nvidia =
                branch().map(|branch| format!("libnvidia-compute-{branch} ocl-icd-libopencl1"));
            ("apt install", nvidia, Some("intel-opencl-icd"), apt_rusticl)
        } else if release.is("debian") {
            // Debian 13 has dropped Intel's own driver.
            let intel = has_old_mesa.then_some("intel-opencl-icd");
            ("apt install", Some("nvidia-opencl-icd".into()), intel, apt_rusticl)
        } else if release.is("fedora") && !release.is("rhel") {
            let nvidia = Some("xorg-x11-drv-nvidia-cuda".into());
            ("dnf install", nvidia, Some("intel-compute-runtime"), Some("mesa-libOpenCL"))
        } else if release.is("arch") {
            let nvidia = Some("opencl-nvidia".into());
            (
                "pacman -S --needed ocl-icd",
                nvidia,
                Some("intel-compute-runtime"),
                Some("opencl-mesa"),
            )
        } else if release.is("suse") {
            let is_g06 = branch().is_some_and(|branch| (500..590).contains(&branch));
            let nvidia = is_g06.then(|| "nvidia-compute-G06".into());
            ("zypper install", nvidia, Some("intel-opencl"), Some("Mesa-libRusticlOpenCL"))
        } else {
            return None;
        };
        Some(Self { manager, nvidia, intel, rusticl })
    }
}

#[cfg(test)]
mod tests {
    use super::Vendor::{Amd, Apple, Arm, Intel, Nvidia};
    use super::*;

    const DEBIAN_12: &str = "ID=debian\nVERSION_CODENAME=bookworm";
    const DEBIAN_13: &str = "ID=debian\nVERSION_CODENAME=trixie";
    const MINT_21: &str = "ID=linuxmint\nID_LIKE=\"ubuntu debian\"\nUBUNTU_CODENAME=jammy";
    const UBUNTU_24: &str = "ID=ubuntu\nID_LIKE=debian\nVERSION_CODENAME=noble";
    const SUSE: &str = "ID=\"opensuse-tumbleweed\"\nID_LIKE=\"opensuse suse\"";

    fn linux(release: &str) -> System {
        let (release, nvidia_version) = (OsRelease(release.into()), Some("580.178.04\n".into()));
        System { name: "linux", release, nvidia_version, has_rusticl: false }
    }

    #[test]
    fn each_distribution_gets_its_own_package() {
        for (release, maker, command, rusticl) in [
            (DEBIAN_12, Intel, "apt install intel-opencl-icd", None),
            (DEBIAN_13, Intel, "apt install mesa-opencl-icd", Some("iris")),
            (DEBIAN_13, Amd, "apt install mesa-opencl-icd", Some("radeonsi")),
            (DEBIAN_13, Nvidia, "apt install nvidia-opencl-icd", None),
            (MINT_21, Nvidia, "apt install libnvidia-compute-580 ocl-icd-libopencl1", None),
            (UBUNTU_24, Intel, "apt install intel-opencl-icd", None),
            ("ID=fedora", Amd, "dnf install mesa-libOpenCL", Some("radeonsi")),
            ("ID=manjaro\nID_LIKE=arch", Nvidia, "pacman -S --needed ocl-icd opencl-nvidia", None),
            (SUSE, Nvidia, "zypper install nvidia-compute-G06", None),
        ] {
            let driver = GpuDriver::on(maker, &linux(release)).unwrap();
            assert_eq!(driver.command, Some(format!("sudo {command}")), "{release}");
            assert_eq!(driver.rusticl_enable, rusticl, "{release}");
            let setting = rusticl.map_or(String::new(), |it| format!("RUSTICL_ENABLE={it}"));
            assert!(driver.advice.contains(command) && driver.advice.contains(&setting));
        }
    }

    #[test]
    fn without_a_package_that_fits_there_is_advice_but_no_command() {
        for (system, maker, words) in [
            (linux(DEBIAN_12), Amd, "rocm-opencl-runtime"),
            (linux(MINT_21), Amd, "rocm-opencl-runtime"),
            (linux("ID=nixos"), Intel, "Rusticl, and set RUSTICL_ENABLE=iris"),
            (linux(DEBIAN_13), Arm, "Arm's OpenCL driver"),
            (System { nvidia_version: None, ..linux(UBUNTU_24) }, Nvidia, "NVIDIA's OpenCL driver"),
            (System { has_rusticl: true, ..linux(SUSE) }, Amd, "so set RUSTICL_ENABLE=radeonsi"),
            (System { name: "windows", ..linux("") }, Intel, "driver from Intel's own site"),
        ] {
            let driver = GpuDriver::on(maker, &system).unwrap();
            assert!(driver.advice.contains(words) && driver.command.is_none(), "{driver:?}");
        }
    }

    #[test]
    fn software_and_macs_lack_no_driver() {
        assert_eq!(GpuDriver::for_gl("Mesa/X.org", false), None);
        for maker in [Apple, Amd] {
            assert_eq!(GpuDriver::on(maker, &System { name: "macos", ..linux("") }), None);
        }
    }

    #[test]
    fn only_a_machine_with_no_gpu_device_is_advised() {
        let devices = Device::all().unwrap();
        let has_gpu = devices.iter().any(|it| it.kind() == DeviceKind::Gpu && it.flaw().is_none());
        let is_advised = !has_gpu && !cfg!(target_os = "macos");
        assert_eq!(gpu_driver_advice("Intel", &devices[0]).is_some(), is_advised);
        assert_eq!(gpu_driver_advice("Mesa", &devices[0]), None);
    }
}
