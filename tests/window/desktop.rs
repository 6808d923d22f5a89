//! A folder and an X server for each test, so that none gets another's pointer or keys.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, Command, ExitStatus, Output, Stdio};
use std::time::{Duration, Instant};

use image::RgbImage;
use tempfile::TempDir;

const DEADLINE: Duration = Duration::from_secs(240);

/// Without gravity nothing moves until the test moves it. Nothing else in a picture is green.
pub const WEIGHTLESS: &str = "\
# A block of water, in the middle of the picture.
spacing = 0.08
gravity = [0, 0, 0]   # as in orbit

[tank]
size = [1.6, 1.2, 0.8]

[materials.water]
color = [0.1, 0.9, 0.1]

[camera]
position = [0.8, 0.6, 6]
target = [0.8, 0.6, 0.4]

[[fluid]]
box = { center = [0.8, 0.6, 0.4], size = [0.64, 0.48, 0.48] }
";

/// The middle of the picture, beside the panel.
pub const MIDDLE: [i32; 2] = [535, 240];

pub fn wait_until<T>(what: &str, mut check: impl FnMut() -> Option<T>) -> T {
    let began = Instant::now();
    loop {
        if let Some(found) = check() {
            return found;
        }
        assert!(began.elapsed() < DEADLINE, "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(30));
    }
}

struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub struct Folder(TempDir);

impl Folder {
    /// With `scene.toml` in it.
    pub fn new(scene: &str) -> Self {
        let folder = Self(TempDir::new().unwrap());
        folder.write("scene.toml", scene);
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn image(&self, name: &str) -> RgbImage {
        image::open(self.path(name)).unwrap().into_rgb8()
    }

    /// The program, in this folder and with no display.
    pub fn millrace(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_millrace"));
        command
            .args(arguments.split_whitespace())
            .current_dir(&self.0)
            .env("XDG_DATA_HOME", self.0.path());
        command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
        command
    }
}

pub fn succeeds(command: &mut Command) -> String {
    let Output { status, stdout, stderr } = command.output().unwrap();
    assert!(status.success(), "{command:?}: {}", String::from_utf8_lossy(&stderr));
    String::from_utf8(stdout).unwrap()
}

/// The exit code and the message.
pub fn fails(command: &mut Command) -> (i32, String) {
    let output = command.output().unwrap();
    (output.status.code().unwrap(), String::from_utf8(output.stderr).unwrap())
}

pub struct Screen {
    pub display: String,
    _server: Process,
}

impl Screen {
    pub fn new() -> Self {
        let mut server = Command::new("Xvfb");
        server.args("-displayfd 1 -screen 0 1440x960x24 -nolisten tcp -noreset".split(' '));
        let mut server = Process(
            server
                .stdout(Stdio::piped())
                .stderr(Stdio::null())
                .spawn()
                .expect("the tests need Xvfb"),
        );
        let mut number = String::new();
        BufReader::new(server.0.stdout.as_mut().unwrap()).read_line(&mut number).unwrap();
        Self { display: format!(":{}", number.trim()), _server: server }
    }
}

/// The particles' count, mean position and greatest speed.
#[derive(Debug)]
pub struct Water {
    pub count: usize,
    pub centre: [f64; 3],
    pub speed: f64,
}

pub struct Window {
    app: Process,
    pub screen: Screen,
    pub folder: Folder,
    /// How much of the log has been waited through.
    heard: usize,
    /// The key of the tool in use.
    pub tool: u8,
}

impl Window {
    /// Opens `scene.toml`, and waits for its first frame.
    pub fn open(folder: Folder, arguments: &str) -> Self {
        Self::scaled(folder, arguments, 1)
    }

    /// On a screen with `scale` pixels to a point.
    pub fn scaled(folder: Folder, arguments: &str, scale: u32) -> Self {
        let size = format!("{}x{}", 720 * scale, 480 * scale);
        Self::start(folder, &format!("scene.toml --size {size} {arguments}"), scale)
    }

    /// With no scene or size but those in `arguments`.
    pub fn start(folder: Folder, arguments: &str, scale: u32) -> Self {
        let (screen, mut command) = (Screen::new(), folder.millrace(&format!("-v {arguments}")));
        command.env("WINIT_X11_SCALE_FACTOR", scale.to_string());
        command.env("MILLRACE_WIDGET_LIST", folder.path("widgets"));
        command.env("DISPLAY", &screen.display).stderr(File::create(folder.path("log")).unwrap());
        let mut window =
            Self { app: Process(command.spawn().unwrap()), screen, folder, heard: 0, tool: 1 };
        window.hear("the first frame is shown");
        window.xdotool("search --name Millrace windowfocus --sync");
        window
    }

    /// A new window in the same folder, once this one has ended.
    pub fn again(mut self, arguments: &str) -> Self {
        let folder = std::mem::replace(&mut self.folder, Folder::new(""));
        self.folder.write("log", "");
        Self::start(folder, &format!("--size 720x480 {arguments}"), 1)
    }

    /// Another run of the program, on the same screen.
    pub fn beside(&self, arguments: &str) -> Command {
        let mut command = self.folder.millrace(arguments);
        command.env("DISPLAY", &self.screen.display);
        command
    }

    pub fn xdotool(&self, arguments: &str) -> String {
        succeeds(
            Command::new("xdotool").args(arguments.split(' ')).env("DISPLAY", &self.screen.display),
        )
    }

    /// Waits until the log says this, after what was last waited for.
    pub fn hear(&mut self, text: &str) {
        self.heard += wait_until(&format!("the log says `{text}`"), || {
            let (ended, log) = (self.app.0.try_wait().unwrap(), self.folder.read("log"));
            let found = log[self.heard..].find(text).map(|at| at + text.len());
            assert!(found.is_some() || ended.is_none(), "it ended before `{text}`:\n{log}");
            found
        });
    }

    pub fn press(&mut self, key: &str, answer: &str) {
        self.xdotool(&format!("key {key}"));
        self.hear(answer);
    }

    /// Does something with the pointer, and waits for a frame that has seen it. The key that
    /// marks that frame picks the tool that is in use already.
    pub fn point(&mut self, arguments: &str) {
        self.xdotool(arguments);
        self.press(&self.tool.to_string(), "Use(");
    }

    pub fn drag(&mut self, button: u8, [x, y]: [i32; 2], [dx, dy]: [i32; 2]) {
        self.point(&format!("mousemove {x} {y}"));
        self.point(&format!("mousedown {button}"));
        for quarter in 1..=4 {
            self.point(&format!("mousemove {} {}", x + dx * quarter / 4, y + dy * quarter / 4));
        }
        self.point(&format!("mouseup {button}"));
    }

    pub fn click(&mut self, [x, y]: [i32; 2]) {
        self.point(&format!("mousemove {x} {y}"));
        self.point("click 1");
    }

    pub fn screenshot(&mut self) -> RgbImage {
        self.press("p", &format!("Saved {}", self.folder.path("scene-1.png").display()));
        let image = self.folder.image("scene-1.png");
        fs::remove_file(self.folder.path("scene-1.png")).unwrap();
        image
    }

    /// Measures the particles, by making a quick save and exporting from it.
    pub fn water(&mut self) -> Water {
        self.press("F5", "quick.checkpoint");
        succeeds(&mut self.folder.millrace(
            "run millrace/quick.checkpoint --steps 1 --fps 2000 --export now --overwrite",
        ));
        let frame = fs::read_dir(self.folder.path("now"))
            .unwrap()
            .map(|entry| entry.unwrap().path())
            .min()
            .unwrap();
        let text = fs::read_to_string(frame).unwrap();
        let numbers = |line: &str| {
            line.split(',').skip(1).take(6).map(|cell| cell.parse().unwrap()).collect()
        };
        let rows: Vec<Vec<f64>> = text.lines().skip(1).map(numbers).collect();
        // With no particles, any comparison of two counts would pass.
        assert!(!rows.is_empty(), "the export has no particles");
        Water {
            count: rows.len(),
            centre: [0, 1, 2]
                .map(|axis| rows.iter().map(|row| row[axis]).sum::<f64>() / rows.len() as f64),
            speed: rows.iter().map(|row| row[3].hypot(row[4]).hypot(row[5])).fold(0.0, f64::max),
        }
    }

    pub fn wait_for_water(&mut self, what: &str, check: impl Fn(&Water) -> bool) -> Water {
        wait_until(what, || Some(self.water()).filter(&check))
    }

    pub fn id(&self) -> u32 {
        self.app.0.id()
    }

    pub fn ended(&mut self) -> ExitStatus {
        wait_until("the program ends", || self.app.0.try_wait().unwrap())
    }
}

impl Drop for Window {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("{}", self.folder.read("log"));
        }
    }
}

/// The share of the pixels that are water, and the middle of them, from 0 to 1 across and down.
pub fn wet_part(image: &RgbImage) -> (f64, [f64; 2]) {
    let is_wet = |[red, green, blue]: [u8; 3]| green > red.max(blue).saturating_add(25);
    let wet: Vec<_> = image
        .enumerate_pixels()
        .filter(|(.., pixel)| is_wet(pixel.0))
        .map(|(x, y, _)| [x, y])
        .collect();
    let size = [image.width(), image.height()].map(f64::from);
    let middle = [0, 1].map(|axis| {
        wet.iter().map(|at| f64::from(at[axis])).sum::<f64>() / wet.len() as f64 / size[axis]
    });
    (wet.len() as f64 / (size[0] * size[1]), middle)
}
