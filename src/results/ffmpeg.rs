//! Encoding a video with ffmpeg, and checking what it wrote.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, Command, ExitStatus, Stdio};
use std::sync::{Arc, Mutex, PoisonError, Weak};
use std::thread::{self, JoinHandle};

use anyhow::{Context, Result, anyhow, ensure};
use image::RgbImage;

const NO_FFMPEG: &str = "a video needs ffmpeg, which is not installed or not on the PATH. Install it \
                         (on Debian or Ubuntu: apt install ffmpeg), or render to a folder of frames";

/// Each running ffmpeg process, and the file that it works on.
static RUNNING: Mutex<Vec<(Weak<Mutex<Child>>, PathBuf)>> = Mutex::new(Vec::new());

/// Kills every ffmpeg process and deletes its unfinished file. Call it just before an abrupt exit.
pub fn abandon_videos() {
    for (child, file) in RUNNING.lock().unwrap_or_else(PoisonError::into_inner).iter() {
        let Some(child) = child.upgrade() else { continue };
        if let Ok(mut child) = child.try_lock() {
            let _ = child.kill();
        }
        let _ = fs::remove_file(file);
    }
}

/// Writes H.264 in an MP4.
pub struct Encoder {
    process: Process,
    input: ChildStdin,
    file: PathBuf,
}

impl Encoder {
    pub fn start(file: &Path, [width, height]: [u32; 2], fps: f64) -> Result<Self> {
        let mut command = ffmpeg();
        command.args(["-y", "-f", "rawvideo", "-pixel_format", "rgb24"]);
        command.arg("-video_size").arg(format!("{width}x{height}"));
        command.arg("-framerate").arg(fps.to_string()).args(["-i", "-"]);
        // Players need an even width and height, and assume BT.709 for video of this size.
        command.args(["-vf", "pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709"]);
        command.args(["-colorspace", "bt709", "-color_primaries", "bt709", "-color_trc", "bt709"]);
        // libx264 uses -crf. Builds of ffmpeg without it, such as Fedora's, use this bit rate.
        let bits_a_second = 0.3 * f64::from(width) * f64::from(height) * fps;
        command.arg("-b:v").arg(format!("{:.0}", bits_a_second.clamp(1e6, 2e8)));
        command.args(["-pix_fmt", "yuv420p", "-crf", "18", "-movflags", "+faststart", "-f", "mp4"]);
        command.arg(file).stdin(Stdio::piped()).stdout(Stdio::null());
        let mut child = spawn(&mut command)?;
        let input = child.stdin.take().context("ffmpeg takes no input")?;
        Ok(Self { process: Process::watch(child, file)?, input, file: file.into() })
    }

    /// Encodes the frames, and returns once the video is on the disk and has been verified.
    pub fn encode(self, frames: impl Iterator<Item = RgbImage>) -> Result<()> {
        let Self { process, mut input, file } = self;
        let mut count = 0;
        let written = frames.inspect(|_| count += 1).try_for_each(|frame| input.write_all(&frame));
        drop(input);
        let (status, messages) = process.wait()?;
        ensure!(count > 0, "no frame was recorded");
        ensure!(status.success() && written.is_ok(), "ffmpeg failed ({status}): {messages}");
        File::options().write(true).open(&file)?.sync_all()?;
        // ffmpeg 5 exits with 0 even if the disk fills up while it finishes the file.
        let cause = if messages.is_empty() { "is the disk full?" } else { &messages };
        ensure!(count_frames(&file)? == Some(count), "ffmpeg left the video incomplete: {cause}");
        Ok(())
    }
}

/// Counts the frames of a video. Returns `None` if the file is truncated or damaged.
fn count_frames(file: &Path) -> Result<Option<usize>> {
    let mut command = ffmpeg();
    // This lists a line for each frame, and decodes none.
    command.args(["-xerror", "-i"]).arg(file).args(["-c", "copy", "-f", "framecrc", "-"]);
    let mut child = spawn(command.stdin(Stdio::null()).stdout(Stdio::piped()))?;
    let output = child.stdout.take().context("ffmpeg gives no output")?;
    let process = Process::watch(child, file)?;
    let list = read_text(output);
    let (status, _) = process.wait()?;
    Ok(status.success().then(|| list.lines().filter(|line| line.starts_with("0,")).count()))
}

fn ffmpeg() -> Command {
    let mut command = Command::new("ffmpeg");
    command.args(["-loglevel", "error"]).stderr(Stdio::piped());
    shield_from_signals(&mut command);
    command
}

/// Blocks stop signals in ffmpeg, so that Millrace can handle them and finish the video properly. A
/// batch queue sends the signal to every process.
#[cfg(unix)]
fn shield_from_signals(command: &mut Command) {
    use std::os::unix::process::CommandExt;
    let block = || {
        // SAFETY: an all-zero `sigset_t` is valid, and the calls only fill it in and read it.
        unsafe {
            let mut signals: libc::sigset_t = std::mem::zeroed();
            libc::sigemptyset(&mut signals);
            libc::sigaddset(&mut signals, libc::SIGTERM);
            libc::sigaddset(&mut signals, libc::SIGHUP);
            libc::sigaddset(&mut signals, libc::SIGINT);
            libc::sigprocmask(libc::SIG_BLOCK, &signals, std::ptr::null_mut());
        }
        Ok(())
    };
    // SAFETY: those calls are safe between a fork and an exec.
    unsafe { command.process_group(0).pre_exec(block) };
}

/// Gives ffmpeg its own hidden console, so that Ctrl-C or closing Millrace's console doesn't stop
/// it.
#[cfg(windows)]
fn shield_from_signals(command: &mut Command) {
    const CREATE_NO_WINDOW: u32 = 0x0800_0000;
    std::os::windows::process::CommandExt::creation_flags(command, CREATE_NO_WINDOW);
}

fn spawn(command: &mut Command) -> Result<Child> {
    command.spawn().map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => anyhow!(NO_FFMPEG),
        _ => anyhow!(error).context("ffmpeg can't be started"),
    })
}

struct Process {
    child: Arc<Mutex<Child>>,
    /// A thread reads the log as it comes. A full pipe would stall ffmpeg, and a log file would
    /// need disk space.
    log: JoinHandle<String>,
}

impl Process {
    fn watch(mut child: Child, file: &Path) -> Result<Self> {
        let log = child.stderr.take().context("ffmpeg has no log")?;
        let child = Arc::new(Mutex::new(child));
        let mut running = RUNNING.lock().unwrap_or_else(PoisonError::into_inner);
        running.retain(|(child, _)| child.strong_count() > 0);
        running.push((Arc::downgrade(&child), file.into()));
        Ok(Self { child, log: thread::spawn(|| read_text(log)) })
    }

    /// Waits for ffmpeg, and returns its exit status and its log.
    fn wait(self) -> Result<(ExitStatus, String)> {
        // The log closes when ffmpeg exits. Waiting for it first leaves the child unlocked, so that
        // it can still be killed.
        let messages = self.log.join().unwrap_or_default();
        let status = self.child.lock().unwrap_or_else(PoisonError::into_inner).wait()?;
        Ok((status, messages.trim().into()))
    }
}

fn read_text(mut pipe: impl Read) -> String {
    let mut bytes = Vec::new();
    // After a read error, the text so far is still useful.
    let _ = pipe.read_to_end(&mut bytes);
    String::from_utf8_lossy(&bytes).into()
}
