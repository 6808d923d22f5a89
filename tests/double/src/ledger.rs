//! What exists, who holds it, and the log.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::{c_char, c_void};
use std::fmt::Display;
use std::io::Write;
use std::sync::{Mutex, MutexGuard};

use crate::quirks::Driver;
use crate::semaphores::{Semaphore, State};
use crate::stores::{GlObject, Store};

pub type Callback = unsafe extern "C" fn(*const c_char, *const c_void, usize, *mut c_void);

/// Handles are keys here, and so are kept as numbers.
pub struct Ledger {
    pub contexts: BTreeMap<usize, Context>,
    /// The queues, programs, kernels and memory objects of those contexts.
    pub parts: BTreeMap<usize, Part>,
    pub wrapped: BTreeMap<usize, Wrapped>,
    /// By kernel and place, the arguments that are wrapped objects.
    pub arguments: BTreeMap<(usize, u32), usize>,
    /// The inode of each memory object of GL's, by its name.
    pub gl_memories: BTreeMap<u32, u64>,
    /// By inode, the GL objects in imported memory that OpenCL has yet to import.
    pub backed: BTreeMap<u64, GlObject>,
    /// Whether each of Vulkan's allocations is dedicated.
    pub allocations: BTreeMap<u64, bool>,
    /// The inodes of the dedicated ones.
    pub dedicated_exports: BTreeSet<u64>,
    /// The memory objects that GL has been told are dedicated, and has yet to import.
    pub gl_dedicated: BTreeSet<u32>,
    pub semaphores: BTreeMap<Semaphore, State>,
    /// Whether each of Vulkan's semaphores can be exported.
    pub vulkan_semaphores: BTreeMap<u64, bool>,
    /// By name, what each of GL's semaphores has imported.
    pub gl_semaphores: BTreeMap<u32, Option<Semaphore>>,
    /// Whether GL has been given work since the last `glFinish`.
    pub gl_is_busy: bool,
    pub releases: u64,
}

/// A context that shares with GL, or that can import memory and was created beside a GL context.
#[derive(Clone, Copy)]
pub struct Context {
    pub driver: &'static Driver,
    pub gl_context: usize,
    /// The list that names GL's context to it, or else zeros.
    pub properties: [isize; 7],
    pub callback: Option<(Callback, usize)>,
    pub references: u32,
}

pub struct Part {
    pub kind: &'static str,
    pub context: usize,
    pub references: u32,
}

#[derive(Clone, Copy)]
pub struct Wrapped {
    pub object: GlObject,
    pub store: Store,
    pub flags: u64,
    pub is_imported: bool,
    pub holder: Holder,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Holder {
    Gl,
    /// GL has named it in a signal, and has not used it since.
    Offered(Semaphore),
    /// This queue has then waited for that signal.
    Arriving(usize),
    Queue(usize),
    /// Released on this queue, which nobody has waited for since.
    Leaving(usize),
    /// That queue has then signalled this semaphore, which GL has yet to wait for.
    Returning {
        queue: usize,
        semaphore: Semaphore,
    },
}

static LEDGER: Mutex<Ledger> = Mutex::new(Ledger {
    contexts: BTreeMap::new(),
    parts: BTreeMap::new(),
    wrapped: BTreeMap::new(),
    arguments: BTreeMap::new(),
    gl_memories: BTreeMap::new(),
    backed: BTreeMap::new(),
    allocations: BTreeMap::new(),
    dedicated_exports: BTreeSet::new(),
    gl_dedicated: BTreeSet::new(),
    semaphores: BTreeMap::new(),
    vulkan_semaphores: BTreeMap::new(),
    gl_semaphores: BTreeMap::new(),
    gl_is_busy: false,
    releases: 0,
});

pub fn ledger() -> MutexGuard<'static, Ledger> {
    LEDGER.lock().expect("a panic in the double aborts")
}

impl Ledger {
    /// The sharing context that a queue, program, kernel or memory object belongs to.
    pub fn context_of(&self, part: *mut c_void) -> Option<Context> {
        self.contexts.get(&self.parts.get(&(part as usize))?.context).copied()
    }

    pub fn holder_of(&mut self, object: GlObject) -> Option<&mut Holder> {
        self.wrapped.values_mut().find(|it| it.object == object).map(|it| &mut it.holder)
    }
}

/// Logs an event, after the id of the process.
pub fn note(event: impl Display) {
    if let Some(path) = std::env::var_os("OPENCL_DOUBLE_LOG") {
        let line = format!("{} {event}\n", std::process::id());
        let file = std::fs::File::options().append(true).create(true).open(path);
        file.and_then(|mut file| file.write_all(line.as_bytes())).expect("the log can be written");
    }
}

pub fn breach(rule: &str, detail: impl Display) {
    eprintln!("test double: breach: {rule}: {detail}");
    note(format_args!("breach: {rule}: {detail}"));
}

/// Runs as the process ends.
pub extern "C" fn close() {
    let ledger = ledger();
    let kinds = (ledger.parts.values().map(|part| part.kind))
        .chain(ledger.contexts.values().map(|_| "context"))
        .chain(ledger.gl_memories.keys().map(|_| "memory object of GL's"))
        .chain(ledger.gl_semaphores.keys().map(|_| "semaphore of GL's"))
        .chain(ledger.vulkan_semaphores.keys().map(|_| "semaphore of Vulkan's"));
    for kind in kinds {
        breach("leak", format_args!("a {kind} was never released"));
    }
}
