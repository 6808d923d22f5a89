use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_millrace");

/// 64 particles that fall freely for 0.4 s.
pub const FALLING: &str = "spacing = 0.1
[tank]
size = [1, 2, 1]
[[fluid]]
box = { min = [0.3, 1.2, 0.3], max = [0.7, 1.6, 0.7] }
";

/// Has adaptive steps, an emitter, two materials, a floating body and a mesh on an axle.
pub const EVERYTHING: &str = include_str!("../fixtures/version-1.toml");

/// A folder to work in, which holds `falling.toml`.
pub struct TestDir(TempDir);

pub struct Said {
    pub output: String,
    pub messages: String,
}

impl TestDir {
    pub fn new() -> Self {
        let dir = Self(tempfile::tempdir().unwrap());
        dir.write("falling.toml", FALLING);
        dir
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    pub fn list(&self, folder: &str) -> Vec<String> {
        let name = |entry: fs::DirEntry| entry.file_name().into_string().unwrap();
        let mut names: Vec<_> =
            fs::read_dir(self.path(folder)).unwrap().flatten().map(name).collect();
        names.sort();
        names
    }

    /// The rows of a CSV file, by column.
    pub fn table(&self, name: &str) -> Vec<Row> {
        let mut reader = csv::Reader::from_path(self.path(name)).unwrap();
        reader.deserialize().map(|row| Row(row.unwrap())).collect()
    }

    pub fn tool(&self, program: impl Into<PathBuf>) -> Command {
        let mut command = Command::new(program.into());
        command.current_dir(self.0.path()).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
        command
    }

    /// Writes `post#.obj`: a box that grows from 0.2 to 0.4 m high. Its top is red, and its sides have a texture
    /// that is green below and blue above.
    pub fn write_growing_post(&self) {
        let image = image::RgbImage::from_fn(16, 16, |_, y| {
            [0, 255 * (y / 8) as u8, 255 * (1 - y / 8) as u8].into()
        });
        image.save(self.path("sides.png")).unwrap();
        self.write("post.mtl", "newmtl top\nKd 1 0 0\nnewmtl sides\nmap_Kd sides.png\n");
        for (number, top) in [0.2, 0.4].into_iter().enumerate() {
            let corner = |at: usize| {
                let [x, y, z] = [0, 1, 2].map(|axis| (at >> axis & 1) as f64);
                format!("v {} {} {}\nvt {x} {y}\n", 0.12 * x, top * y, 0.12 * z)
            };
            let sides =
                "f 1/1 5/5 7/7 3/3\nf 2/2 4/4 8/8 6/6\nf 1/1 3/3 4/4 2/2\nf 5/5 6/6 8/8 7/7";
            let corners = String::from_iter((0..8).map(corner));
            let text = format!(
                "mtllib post.mtl\n{corners}usemtl top\nf 1 2 6 5\nf 3 7 8 4\nusemtl sides\n{sides}\n"
            );
            self.write(&format!("post{number}.obj"), &text);
        }
    }

    /// Runs `gis.py`, and returns what it printed.
    pub fn gis(&self, verb: &str, argument: &str) -> String {
        let script = ["-c", include_str!("gis.py"), verb, argument];
        exits_with(0, self.tool(python_tools().join("python")).args(script).output().unwrap())
            .output
    }

    /// Runs `check_NAME.py`, which must succeed with no warning from USD or VTK, and returns what it printed.
    #[track_caller]
    pub fn check(&self, name: &str, arguments: &str) -> String {
        let mut python = self.tool(python_tools().join("python"));
        python.args(["-B", &script(name)]).args(arguments.split_whitespace());
        let said = exits_with(0, python.output().unwrap());
        assert!(!said.messages.to_lowercase().contains("warn"), "{}", said.messages);
        said.output
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = self.tool(PROGRAM);
        // A run that ends early leaves its state in the temporary folder.
        command.args(arguments.split(' ')).env("TMPDIR", self.0.path());
        command
    }

    #[track_caller]
    pub fn succeeds(&self, arguments: &str) -> Said {
        exits_with(0, self.command(arguments).output().unwrap())
    }

    /// It must print no result, and a message with this cause.
    #[track_caller]
    pub fn fails(&self, code: i32, arguments: &str, cause: &str) -> String {
        let said = exits_with(code, self.command(arguments).output().unwrap());
        assert!(said.messages.contains(cause), "{arguments}: {}", said.messages);
        assert_eq!(said.output, "");
        said.messages
    }

    #[track_caller]
    pub fn report(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.succeeds(&format!("{arguments} --report -")).output).unwrap()
    }
}

#[track_caller]
/// The programs of the Python environment that `scripts/test` makes from `requirements.txt`.
pub fn python_tools() -> PathBuf {
    let home = Path::new(env!("CARGO_TARGET_TMPDIR")).join("python");
    assert!(home.is_dir(), "{} is missing: scripts/test installs it", home.display());
    home.join(if cfg!(windows) { "Scripts" } else { "bin" })
}

/// The path of `check_NAME.py`.
pub fn script(name: &str) -> String {
    format!("{}/tests/cli/check_{name}.py", env!("CARGO_MANIFEST_DIR"))
}

pub fn exits_with(code: i32, ended: Output) -> Said {
    let text = |bytes| String::from_utf8(bytes).unwrap();
    let said = Said { output: text(ended.stdout), messages: text(ended.stderr) };
    assert_eq!(ended.status.code(), Some(code), "{}", said.messages);
    said
}

pub struct Row(pub HashMap<String, String>);

impl Row {
    pub fn number(&self, column: &str) -> f64 {
        self.0[column].parse().unwrap()
    }
}

pub fn mean(rows: &[Row], column: &str) -> f64 {
    rows.iter().map(|row| row.number(column)).sum::<f64>() / rows.len() as f64
}
