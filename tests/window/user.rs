//! A user, who finds widgets by their names and has only the pointer and the keys.

use std::fs;

use crate::desktop::{Window, wait_until};

pub type Place = [i32; 2];

struct Widget {
    role: String,
    place: Place,
    name: String,
}

pub struct User<'a> {
    pub window: &'a mut Window,
    pointer: Place,
}

impl<'a> User<'a> {
    pub fn at(window: &'a mut Window) -> Self {
        Self { window, pointer: [2, 2] }
    }

    fn widgets(&self) -> Vec<Widget> {
        let widget = |line: &str| {
            let [role, x, y, name] = Vec::from_iter(line.splitn(4, '\t'))[..] else {
                panic!("{line}")
            };
            Widget {
                role: role.into(),
                place: [x, y].map(|it| it.parse().unwrap_or(-1)),
                name: name.into(),
            }
        };
        fs::read_to_string(self.window.folder.path("widgets"))
            .unwrap_or_default()
            .lines()
            .map(widget)
            .collect()
    }

    /// The first text in the window that contains this.
    pub fn text(&self, part: &str) -> Option<String> {
        self.widgets().into_iter().map(|it| it.name).find(|name| name.contains(part))
    }

    pub fn read(&self, part: &str) -> String {
        wait_until(&format!("the window shows `{part}`"), || self.text(part))
    }

    fn find_as(&self, name: &str, is_wanted: fn(&str) -> bool) -> Place {
        wait_until(&format!("there is a `{name}`"), || {
            self.widgets()
                .iter()
                .find(|it| it.name == name && is_wanted(&it.role))
                .map(|it| it.place)
        })
    }

    pub fn find(&self, name: &str) -> Place {
        self.find_as(name, |role| !["Label", "TextRun"].contains(&role))
    }

    /// Moves the pointer, and waits for a frame that has seen it, and so all that came before.
    pub fn move_to(&mut self, [x, y]: Place) {
        self.pointer = [x + i32::from([x, y] == self.pointer), y];
        self.window.xdotool(&format!("mousemove {} {y}", self.pointer[0]));
        let is_there = |it: &Widget| it.role == "Pointer" && it.place == self.pointer;
        wait_until("the pointer has moved", || self.widgets().iter().any(is_there).then_some(()));
    }

    fn does(&mut self, arguments: &str) {
        self.window.xdotool(arguments);
        self.move_to(self.pointer);
    }

    pub fn click_at(&mut self, place: Place) {
        self.move_to(place);
        self.does("click 1");
    }

    /// Clicks once the widget has stopped moving.
    fn click_found(&mut self, find: impl Fn(&Self) -> Place) {
        wait_until("the widget holds still", || {
            let place = find(self);
            self.move_to(place);
            (find(self) == place).then_some(())
        });
        self.does("click 1");
    }

    pub fn click(&mut self, names: &[&str]) {
        names.iter().for_each(|name| self.click_found(|user| user.find(name)));
    }

    pub fn press(&mut self, key: &str) {
        self.does(&format!("key {key}"));
    }

    /// Replaces the number in a field.
    pub fn enter(&mut self, name: &str, text: &str) {
        self.click_found(|user| user.find_as(name, |role| role == "SpinButton"));
        self.does(&format!("type -- {text}"));
        self.press("Return");
    }

    /// Takes the search's first result for one word.
    pub fn search(&mut self, word: &str) {
        self.press("slash");
        self.click(&["What to find"]);
        self.does(&format!("type {word}"));
        self.press("Return");
    }

    pub fn drag(&mut self, button: u8, from: Place, by: Place) {
        self.move_to(from);
        self.does(&format!("mousedown {button}"));
        for half in 1..=2 {
            self.move_to([0, 1].map(|axis| from[axis] + by[axis] * half / 2));
        }
        self.does(&format!("mouseup {button}"));
    }

    /// Puts the playhead on the shot's end, and waits until the water is there too.
    pub fn go_to_end(&mut self, seconds: &str) {
        self.enter("Shot end", seconds);
        self.move_to(self.find("The shot's end"));
        let [x, y] = self.find("The shot's end");
        self.click_at([x - 5, y]);
        self.read(&format!("particles · {:.2} s", seconds.parse::<f64>().unwrap()));
    }
}
