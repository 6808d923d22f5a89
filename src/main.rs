//! The Millrace program.

#[cfg(windows)]
#[path = "display/discrete_gpu.rs"]
mod discrete_gpu;

fn main() -> std::process::ExitCode {
    millrace::main()
}
