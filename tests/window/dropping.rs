//! Drops a file on a window as a file manager does, by the XDND protocol.

use std::path::Path;

use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{
    ClientMessageEvent, ConnectionExt, CreateWindowAux, EventMask, PropMode,
    SELECTION_NOTIFY_EVENT, SelectionNotifyEvent, WindowClass,
};
use x11rb::wrapper::ConnectionExt as _;
use x11rb::{CURRENT_TIME, NONE};

use crate::desktop::{Window, wait_until};

const VERSION: u32 = 5;

pub fn drop_file(window: &Window, path: &Path) {
    let target: u32 = window.xdotool("search --name Millrace").trim().parse().unwrap();
    let (x, screen) = x11rb::connect(Some(&window.screen.display)).unwrap();
    let atom = |name: &str| x.intern_atom(false, name.as_bytes()).unwrap().reply().unwrap().atom;
    let (source, root, plain) =
        (x.generate_id().unwrap(), x.setup().roots[screen].root, CreateWindowAux::new());
    x.create_window(0, source, root, 0, 0, 1, 1, 0, WindowClass::INPUT_ONLY, 0, &plain).unwrap();
    x.set_selection_owner(source, atom("XdndSelection"), CURRENT_TIME).unwrap();
    let send = |kind: &str, data: [u32; 5]| {
        let message = ClientMessageEvent::new(32, target, atom(kind), data);
        x.send_event(false, target, EventMask::NO_EVENT, message).unwrap().check().unwrap();
    };
    send("XdndEnter", [source, VERSION << 24, atom("text/uri-list"), NONE, NONE]);
    send("XdndPosition", [source, 0, 600 << 16 | 300, CURRENT_TIME, atom("XdndActionCopy")]);

    let asked = wait_until("the window asks for the file's name", || {
        match x.poll_for_event().unwrap()? {
            Event::SelectionRequest(request) => Some(request),
            _ => None,
        }
    });
    let list = format!("file://{}\r\n", path.display().to_string().replace(' ', "%20"));
    x.change_property8(
        PropMode::REPLACE,
        asked.requestor,
        asked.property,
        asked.target,
        list.as_bytes(),
    )
    .unwrap();
    let answer = SelectionNotifyEvent {
        response_type: SELECTION_NOTIFY_EVENT,
        sequence: 0,
        time: asked.time,
        requestor: asked.requestor,
        selection: asked.selection,
        target: asked.target,
        property: asked.property,
    };
    x.send_event(false, asked.requestor, EventMask::NO_EVENT, answer).unwrap();
    send("XdndDrop", [source, 0, CURRENT_TIME, 0, 0]);
    // The window answers this one, which must still be there for that.
    let finished = atom("XdndFinished");
    wait_until("the window has taken the file", || match x.poll_for_event().unwrap()? {
        Event::ClientMessage(message) => (message.type_ == finished).then_some(()),
        _ => None,
    });
}
