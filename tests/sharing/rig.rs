//! Runs programs on the test double, and checks its log for breaches of the protocol.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use tempfile::TempDir;

#[cfg(feature = "app")]
pub const MILLRACE: &str = env!("CARGO_BIN_EXE_millrace");

/// Set in a test that has been started again on the double.
const CASE: &str = "SHARING_TEST_CASE";
/// What that process prints after its case, to prove that it found the case and ran it.
const CASE_RAN: &str = "the case ran to its end";

/// A machine with PoCL, the double's platforms, and no display unless one is added.
pub struct Rig {
    drivers: String,
    pub folder: TempDir,
    displays: Vec<(&'static str, String, Process)>,
}

impl Rig {
    /// `drivers` is as in `tests/double/src/quirks.rs`.
    pub fn new(drivers: &str) -> Self {
        Self { drivers: drivers.into(), folder: tempfile::tempdir().unwrap(), displays: Vec::new() }
    }

    pub fn with_x11(mut self) -> Self {
        let mut server = Process::start(
            Command::new("Xvfb")
                .args([
                    "-displayfd",
                    "1",
                    "-screen",
                    "0",
                    "1024x768x24",
                    "-nolisten",
                    "tcp",
                    "-noreset",
                ])
                .stdout(Stdio::piped())
                .stderr(Stdio::null()),
        );
        let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next();
        let name = format!(":{}", number.expect("Xvfb starts").unwrap());
        self.displays.push(("DISPLAY", name, server));
        self
    }

    pub fn with_wayland(mut self) -> Self {
        let server = Process::start(
            Command::new("weston")
                .args([
                    "--backend=headless-backend.so",
                    "--socket=wayland",
                    "--no-config",
                    "--idle-time=0",
                ])
                .env("XDG_RUNTIME_DIR", self.folder.path())
                .stderr(Stdio::null()),
        );
        let socket = self.path("wayland");
        wait_until("Weston listens", || std::os::unix::net::UnixStream::connect(&socket).is_ok());
        self.displays.push(("WAYLAND_DISPLAY", "wayland".into(), server));
        self
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// A command that sees this rig's display, and the system's own OpenCL.
    pub fn plain_command(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        // The app's notes on drivers are the rig's own, but compiled kernels are worth keeping.
        let cache = env::var_os("XDG_CACHE_HOME").map(PathBuf::from);
        let cache = cache.unwrap_or_else(|| env::home_dir().unwrap().join(".cache"));
        for (name, folder) in [("POCL_CACHE_DIR", "pocl/kcache"), ("MESA_SHADER_CACHE_DIR", "")] {
            command.env(name, env::var_os(name).unwrap_or_else(|| cache.join(folder).into()));
        }
        command
            .env("XDG_CACHE_HOME", self.path("cache"))
            .env("MILLRACE_BUILD_WORKERS", "0")
            .env("XDG_RUNTIME_DIR", self.folder.path())
            .env("LIBGL_ALWAYS_SOFTWARE", "1")
            .env("__GLX_VENDOR_LIBRARY_NAME", "mesa")
            .env("__EGL_VENDOR_LIBRARY_FILENAMES", "/usr/share/glvnd/egl_vendor.d/50_mesa.json")
            .env_remove("DISPLAY")
            .env_remove("WAYLAND_DISPLAY")
            .envs(self.displays.iter().map(|(variable, name, _)| (variable, name)));
        command
    }

    /// A command that runs on the double.
    pub fn command(&self, program: impl AsRef<Path>) -> Command {
        let devices = "pthread ".repeat(1 + self.drivers.split(',').count());
        let mut command = self.plain_command(program);
        command
            .env("LD_PRELOAD", double())
            .env("OPENCL_LAYERS", double())
            .env("OPENCL_DOUBLE", &self.drivers)
            .env("OPENCL_DOUBLE_LOG", self.path("double.log"))
            .env("POCL_DEVICES", devices.trim());
        command
    }

    /// Gives the command's loader two drivers: PoCL, and one that aborts as it loads.
    pub fn with_driver_that_cannot_load<'a>(&self, command: &'a mut Command) -> &'a mut Command {
        let [folder, source, library] =
            ["vendors", "bad.c", "libbad.so"].map(|name| self.path(name));
        let code = "void abort(void); __attribute__((constructor)) void die(void) { abort(); }";
        fs::write(&source, code).unwrap();
        expect_exit(
            Command::new("cc").args(["-shared", "-fPIC", "-o"]).args([&library, &source]),
            0,
        );
        fs::create_dir(&folder).unwrap();
        fs::write(folder.join("pocl.icd"), fs::read("/etc/OpenCL/vendors/pocl.icd").unwrap())
            .unwrap();
        fs::write(folder.join("bad.icd"), library.to_str().unwrap()).unwrap();
        command.env("OCL_ICD_VENDORS", folder)
    }

    /// The double's events that start with `prefix`, each with the id of its process.
    pub fn events(&self, prefix: &str) -> Vec<(u32, String)> {
        let log = fs::read_to_string(self.path("double.log")).unwrap_or_default();
        (log.lines().filter_map(|line| line.split_once(' ')))
            .filter(|(_, event)| event.starts_with(prefix))
            .map(|(process, event)| (process.parse().unwrap(), event.into()))
            .collect()
    }

    pub fn count(&self, prefix: &str) -> usize {
        self.events(prefix).len()
    }

    /// Asserts that the double was the driver in use, and saw no breach.
    pub fn assert_clean(&self) {
        assert!(self.count("loaded") > 0, "the double was never loaded");
        assert_eq!(self.events("breach"), [], "on {}", self.drivers);
    }

    /// Runs a command to a clean end with this exit code, and returns what it printed and logged.
    pub fn run(&self, command: &mut Command, code: i32) -> (String, String) {
        let texts = expect_exit(command, code);
        self.assert_clean();
        texts
    }

    /// Starts the calling test again on the double, and has it run the case of this name.
    fn rerun(&self, case: &str) {
        let test = thread::current().name().unwrap().to_owned();
        let mut command = self.command(env::current_exe().unwrap());
        let (output, _) =
            expect_exit(command.args(["--exact", &test, "--nocapture"]).env(CASE, case), 0);
        assert!(output.contains("1 passed") && output.contains(CASE_RAN), "{case}: {output}");
    }
}

/// A case that has run in a child process. Each child runs the whole test again and skips the other
/// cases, so only the test's first process has the rig and its log.
pub struct Case(Option<Rig>);

impl Case {
    /// Checks the double's log, in the test's first process.
    pub fn check_log(self, check: impl FnOnce(&Rig)) -> Self {
        match &self.0 {
            Some(rig) => {
                assert!(rig.count("loaded") > 0, "the double was never loaded");
                check(rig);
            }
            None => assert!(env::var_os(CASE).is_some(), "only a child process has no log"),
        }
        self
    }
}

/// Runs `body` in a child process on the double, which must see no breach.
pub fn on_double(drivers: &str, body: impl FnOnce()) -> Case {
    in_own_process(drivers, drivers, body).check_log(Rig::assert_clean)
}

/// Runs `body` in a child process on the double. `case` tells apart the calls that one test makes.
pub fn in_own_process(drivers: &str, case: &str, body: impl FnOnce()) -> Case {
    let Ok(chosen) = env::var(CASE) else {
        let rig = Rig::new(drivers);
        rig.rerun(case);
        return Case(Some(rig));
    };
    if chosen == case {
        body();
        println!("{CASE_RAN}");
    }
    Case(None)
}

pub fn cargo() -> Command {
    let mut cargo = Command::new(env!("CARGO"));
    // Some build scripts would run again on seeing what Cargo has set for this test.
    for (name, _) in std::env::vars_os() {
        if ["CARGO_PKG_", "CARGO_MANIFEST_"]
            .iter()
            .any(|set| name.to_string_lossy().starts_with(set))
        {
            cargo.env_remove(name);
        }
    }
    cargo
}

pub fn expect_exit(command: &mut Command, code: i32) -> (String, String) {
    let Output { status, stdout, stderr } = command.output().unwrap();
    let [output, log] = [stdout, stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    assert_eq!(status.code(), Some(code), "{command:?} ended with {status}\n{output}\n{log}");
    (output, log)
}

#[track_caller]
pub fn assert_says(text: impl ToString, phrases: &[&str]) {
    let text = text.to_string();
    for phrase in phrases {
        assert!(text.contains(phrase), "`{phrase}` is missing from:\n{text}");
    }
}

#[track_caller]
pub fn wait_until(what: &str, mut condition: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(300);
    while !condition() {
        assert!(Instant::now() < deadline, "gave up waiting until {what}");
        thread::sleep(Duration::from_millis(10));
    }
}

/// Cargo builds it beside the tests, since they depend on it.
fn double() -> PathBuf {
    let folder = env::current_exe().unwrap().with_file_name("");
    let is_double = |file: &PathBuf| {
        let name = file.file_name().unwrap().to_string_lossy();
        name.starts_with("libsharing_double") && name.ends_with(".so")
    };
    let files = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let newest =
        files.filter(is_double).max_by_key(|file| file.metadata().unwrap().modified().ok());
    newest.expect("the double is built")
}

/// A process that does not outlive its test.
pub struct Process(pub Child);

impl Process {
    pub fn start(command: &mut Command) -> Self {
        Self(command.spawn().unwrap_or_else(|error| panic!("{command:?} does not start: {error}")))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = (self.0.kill(), self.0.wait());
    }
}
