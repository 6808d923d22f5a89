//! The ways in which real drivers misbehave. A platform's quirks are joined by `+`, and a
//! [personality](crate::personalities) may stand among them.

use std::sync::LazyLock;

use crate::personalities::{PERSONALITIES, Personality};

macro_rules! quirks {
    ($($(#[$doc:meta])* $quirk:ident $word:literal,)*) => {
        #[derive(Clone, Copy, PartialEq, Eq)]
        pub enum Quirk { $($(#[$doc])* $quirk,)* }

        fn quirk(word: &str) -> Quirk {
            match word {
                $($word => Quirk::$quirk,)*
                _ => panic!("OPENCL_DOUBLE names an unknown quirk, `{word}`"),
            }
        }
    };
}

quirks! {
    /// None: it lists `cl_khr_gl_sharing`, has GL's vendor, and wants both sides finished.
    Sound "sound",
    /// It lists `cl_khr_gl_event`, and keeps that promise.
    Events "events",
    /// As Intel on Linux: it lists `cl_khr_gl_event`, and does not keep that promise.
    Intel "intel",
    /// As NVIDIA: it shares without listing the extension.
    Unadvertised "unadvertised",
    /// As NVIDIA: the query fails with -59 for an EGL context.
    GlxOnly "glx-only",
    /// As NVIDIA: it imports memory that Vulkan exports. The quirks of wrapping hold for that too.
    External "external",
    /// As NVIDIA: Vulkan exports semaphores, and GL and OpenCL import them.
    Semaphores "semaphores",
    /// It lists semaphores, and fails to import one.
    NoSemaphoreImport "no-semaphore-import",
    /// Whatever it lists, kernels see what GL wrote only after a `glFinish`.
    Unordered "unordered",
    /// Vulkan requires a dedicated allocation for each object.
    Dedicated "dedicated",
    /// GL's driver UUID is not Vulkan's.
    OtherDriver "other-driver",
    /// As AMD on Windows: it cannot create a context with the handles of a robust one.
    NoRobust "no-robust",
    /// GLX makes a plain context in place of a robust one, which is what the app asks for on Windows.
    PlainGl "plain-gl",
    /// As Apple: `clEnqueueFillBuffer` fails unless it is asked for its event.
    FillNeedsEvent "fill-needs-event",
    /// As Apple: profiling times are in Mach ticks.
    MachTicks "mach-ticks",
    /// As Rusticl: it has no device unless `RUSTICL_ENABLE` is set.
    OffByDefault "off-by-default",
    /// Its vendor is not GL's.
    Stranger "stranger",
    /// It is a GPU, and far faster than the others.
    Fast "fast",
    /// As on a hybrid laptop: the query fails with -1000.
    WrongGpu "wrong-gpu",
    /// As Intel for another maker's GL: the query fails with -34.
    OtherMaker "other-maker",
    /// As ROCm up to 2024: the query fails unless Mesa's own GLX library is in the global scope.
    Rocm "rocm",
    /// Its platform has the name of Mesa's, and a queue that profiles stalls at every launch.
    Rusticl "rusticl",
    /// It cannot create a context with GL's handles.
    NoContext "no-context",
    /// As ROCm: it fails only at the wrap.
    NoWrap "no-wrap",
    /// It wraps buffers, and fails on textures.
    NoTextures "no-textures",
    /// It wraps only a texture's first level.
    NoMipmaps "no-mipmaps",
    /// It wraps any level, and OpenCL sees the pixels of none but the first.
    BlindMipmaps "blind-mipmaps",
    /// It lists `cl_khr_gl_depth_images`, and wraps 32-bit depth as one channel of floats.
    Depth "depth",
    /// Every call succeeds, and nothing is shared.
    Blind "blind",
    /// It passes the self-test, and from the third release on GL sees nothing new.
    Stale "stale",
    /// Acquiring fails with -9999, and the error callback is called.
    Minus9999 "9999",
    /// Once the file `lost` exists in the working folder, no kernel of a sharing context starts.
    Losable "losable",
    /// It makes a wrong GL call at each wrap.
    GlError "gl-error",
    /// The process dies in `clGetGLContextInfoKHR`.
    CrashQuery "crash-query",
    /// The process dies in `clCreateFromGLBuffer`.
    CrashWrap "crash-wrap",
    /// The process dies as it imports memory.
    CrashImport "crash-import",
    /// The process dies in any `clCreateContext`.
    CrashContext "crash-context",
    Unavailable "unavailable",
    NoCompiler "no-compiler",
    OtherEndian "other-endian",
    /// It has OpenCL 1.1.
    Old "old",
    NoImages "no-images",
    /// It refuses the program binaries that it has made.
    NoBinaries "no-binaries",
}

/// One of the platforms that the double adds. Its address is its `cl_platform_id`.
pub struct Driver {
    pub description: String,
    pub personality: Option<&'static Personality>,
    quirks: Vec<Quirk>,
}

pub static DRIVERS: LazyLock<Vec<Driver>> = LazyLock::new(|| {
    let wanted = std::env::var("OPENCL_DOUBLE").unwrap_or_else(|_| "sound".into());
    wanted.split(',').map(Driver::new).collect()
});

/// For the quirks of GL and Vulkan, which all platforms have in common.
pub fn any_driver_has(quirk: Quirk) -> bool {
    DRIVERS.iter().any(|driver| driver.has(quirk))
}

impl Driver {
    fn new(words: &str) -> Self {
        let mut driver = Self { description: words.into(), personality: None, quirks: Vec::new() };
        for word in words.split('+') {
            match PERSONALITIES.iter().find(|personality| personality.word == word) {
                Some(personality) => {
                    driver.personality = Some(personality);
                    driver.quirks.extend(personality.quirks);
                }
                None => driver.quirks.push(quirk(word)),
            }
        }
        driver
    }

    pub fn has(&self, quirk: Quirk) -> bool {
        self.quirks.contains(&quirk)
    }

    /// Dies as a driver does, if it has this quirk.
    pub fn crash_if(&self, quirk: Quirk) {
        if self.has(quirk) {
            crate::ledger::note("crash");
            // SAFETY: both only end the process. Rust's own handler would let it go on.
            unsafe {
                libc::signal(libc::SIGSEGV, libc::SIG_DFL);
                libc::raise(libc::SIGSEGV);
            }
        }
    }
}
