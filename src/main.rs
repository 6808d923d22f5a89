//! The Millrace program.

fn main() -> std::process::ExitCode {
    millrace::main()
}
