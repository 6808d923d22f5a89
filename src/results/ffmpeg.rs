//! Encoding a video with ffmpeg, and checking what it wrote.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, Command, ExitStatus, Stdio};
use std::sync::{Arc, Mutex, PoisonError, Weak};
use std::thread::{self, JoinHandle};

use anyhow::{Context, Result, anyhow, ensure};
use image::DynamicImage;

use super::still::over_black;

const NO_FFMPEG: &str = "a video needs ffmpeg, which is not installed or not on the PATH. Install it \
                         (on Debian or Ubuntu: apt install ffmpeg), or render to a folder of frames";
const NEEDS_H264: &str = "\nA video needs an ffmpeg with an H.264 encoder: libx264 or OpenH264.";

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

#[derive(Clone, Copy, PartialEq)]
pub enum Codec {
    /// In an MP4, which every player shows. What is transparent is black.
    H264,
    /// ProRes 4444 in a QuickTime file, with straight alpha, which every editor reads.
    ProRes,
}

pub struct Encoder {
    codec: Codec,
    process: Process,
    input: ChildStdin,
    file: PathBuf,
}

impl Encoder {
    pub fn start(file: &Path, [width, height]: [u32; 2], fps: f64, codec: Codec) -> Result<Self> {
        let mut command = ffmpeg();
        let (pixels, padding) = match codec {
            Codec::H264 => ("rgb24", "pad=ceil(iw/2)*2:ceil(ih/2)*2,"),
            Codec::ProRes => ("rgba", ""),
        };
        command.args(["-y", "-f", "rawvideo", "-pixel_format", pixels]);
        command.arg("-video_size").arg(format!("{width}x{height}"));
        command.arg("-framerate").arg(fps.to_string()).args(["-i", "-"]);
        // Players need an even width and height, and assume BT.709 for video of this size.
        // From ffmpeg 7.1 on, the frames' own colour tags win over the output's options.
        command.arg("-vf").arg(format!(
            "{padding}scale=out_color_matrix=bt709,\
             setparams=colorspace=bt709:color_primaries=bt709:color_trc=bt709",
        ));
        command.args(["-colorspace", "bt709", "-color_primaries", "bt709", "-color_trc", "bt709"]);
        if codec == Codec::ProRes {
            command.args([
                "-c:v",
                "prores_ks",
                "-profile:v",
                "4444",
                "-pix_fmt",
                "yuva444p10le",
                "-f",
                "mov",
            ]);
        } else {
            // This picks libx264, or else the build's next H.264 encoder. Left to itself, a build
            // without libx264 would write MPEG-4 Part 2, which browsers don't play.
            command.args(["-c:v", "h264"]);
            // libx264 uses -crf. Other encoders, such as Fedora's OpenH264, use this bit rate.
            let bits_a_second = 0.3 * f64::from(width) * f64::from(height) * fps;
            command.arg("-b:v").arg(format!("{:.0}", bits_a_second.clamp(1e6, 2e8)));
            command.args([
                "-pix_fmt",
                "yuv420p",
                "-crf",
                "18",
                "-movflags",
                "+faststart",
                "-f",
                "mp4",
            ]);
        }
        command.arg(file).stdin(Stdio::piped()).stdout(Stdio::null());
        let mut child = spawn(&mut command)?;
        let input = child.stdin.take().context("ffmpeg takes no input")?;
        Ok(Self { codec, process: Process::watch(child, file)?, input, file: file.into() })
    }

    /// Encodes the frames, and returns once the video is on the disk and has been verified.
    pub fn encode(self, frames: impl Iterator<Item = DynamicImage>) -> Result<()> {
        let Self { codec, process, mut input, file } = self;
        let mut count = 0;
        let written = frames.inspect(|_| count += 1).try_for_each(|frame| match codec {
            Codec::H264 => input.write_all(&over_black(&frame)),
            Codec::ProRes => input.write_all(&frame.into_rgba8()),
        });
        drop(input);
        let (status, messages) = process.wait()?;
        ensure!(count > 0, "no frame was recorded");
        let hint =
            if codec == Codec::H264 && messages.contains("encoder") { NEEDS_H264 } else { "" };
        ensure!(status.success() && written.is_ok(), "ffmpeg failed ({status}): {messages}{hint}");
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_video_is_h264_with_bt709_tags_and_keeps_its_colour() {
        let folder = tempfile::tempdir().unwrap();
        let (file, colour) = (folder.path().join("video"), [200, 60, 30]);
        let frames =
            std::iter::repeat_n(image::RgbImage::from_pixel(63, 35, colour.into()).into(), 3);
        Encoder::start(&file, [63, 35], 25.0, Codec::H264).unwrap().encode(frames).unwrap();

        let mut probe = Command::new("ffprobe");
        probe.args(["-v", "error", "-of", "csv=p=0", "-show_entries"]);
        probe.arg("stream=codec_name,width,height,color_space,color_transfer,color_primaries");
        let tags = String::from_utf8(probe.arg(&file).output().unwrap().stdout).unwrap();
        assert_eq!(tags.trim(), "h264,64,36,bt709,bt709,bt709");

        let mut decode = ffmpeg();
        decode.arg("-i").arg(&file).args(["-f", "rawvideo", "-pix_fmt", "rgb24", "-"]);
        let pixels = decode.output().unwrap().stdout;
        // With BT.601's matrix on one side, the red would be off by 13.
        let seen = &pixels[3 * (64 * 16 + 32)..][..3];
        assert!(seen.iter().zip(colour).all(|(seen, sent)| seen.abs_diff(sent) <= 4), "{seen:?}");
    }
}
