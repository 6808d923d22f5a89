//! The program in the background, for tests that act while it runs.

use std::fs;
use std::process::{Child, Command, Output};
use std::time::{Duration, Instant};

use tempfile::NamedTempFile;

const DEADLINE: Duration = Duration::from_secs(300);

/// Ends its process when a test fails.
pub struct Running {
    child: Child,
    output: NamedTempFile,
    messages: NamedTempFile,
    began: Instant,
}

impl Running {
    pub fn start(mut command: Command) -> Self {
        let [output, messages] = [(); 2].map(|()| NamedTempFile::new().unwrap());
        command.stdout(output.reopen().unwrap()).stderr(messages.reopen().unwrap());
        Self { child: command.spawn().unwrap(), output, messages, began: Instant::now() }
    }

    /// `has_come` is given the messages so far.
    pub fn wait_until(&mut self, what: &str, has_come: impl Fn(&str) -> bool) {
        loop {
            let ended = self.child.try_wait().unwrap().is_some();
            let said = fs::read_to_string(&self.messages).unwrap();
            if has_come(&said) {
                return;
            }
            assert!(!ended && self.began.elapsed() < DEADLINE, "{what} never came: {said}");
            std::thread::sleep(Duration::from_millis(5));
        }
    }

    pub fn signal(&self, signal: &str) {
        let kill = format!("kill -s {signal} {}", self.child.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }

    pub fn end(mut self) -> Output {
        loop {
            if let Some(status) = self.child.try_wait().unwrap() {
                let [stdout, stderr] =
                    [&self.output, &self.messages].map(|file| fs::read(file).unwrap());
                return Output { status, stdout, stderr };
            }
            assert!(self.began.elapsed() < DEADLINE, "it went on");
            std::thread::sleep(Duration::from_millis(5));
        }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}
