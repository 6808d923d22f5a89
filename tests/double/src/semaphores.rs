//! Binary semaphores, which Vulkan exports and GL and OpenCL import. Mesa's software drivers have none,
//! so all three sides are emulated. Nothing really waits: the double checks that a driver could.

use std::ffi::c_void;

use opencl_sys::*;

use crate::contexts::{born, released};
use crate::gl_hooks::inode;
use crate::ledger::{Holder, Ledger, breach, ledger, note};
use crate::quirks::Quirk;
use crate::stores::GlObject;
use crate::{put, refuse};

const GL_HANDLE_TYPE_OPAQUE_FD_EXT: u32 = 0x9586;

/// A semaphore is known by the inode of its descriptor.
pub type Semaphore = u64;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Gl,
    Queue(usize),
}

#[derive(Clone, PartialEq, Eq)]
pub enum State {
    Idle,
    /// `follows` holds the semaphores that the same side waited for before this signal.
    Signalled {
        by: Side,
        is_flushed: bool,
        follows: Vec<Semaphore>,
    },
    /// This side has enqueued a wait, and the other cannot yet know that it has run.
    Awaited(Side),
}

impl Ledger {
    fn signal(&mut self, semaphore: Semaphore, by: Side) {
        note("signal");
        let awaited = self.semaphores.iter().filter(|(_, state)| **state == State::Awaited(by));
        let follows = awaited.map(|(semaphore, _)| *semaphore).collect();
        match self.semaphores.insert(semaphore, State::Signalled { by, is_flushed: false, follows })
        {
            Some(State::Signalled { .. }) => {
                breach("semaphore", "two signals with no wait between")
            }
            Some(State::Awaited(waiter)) if waiter != by => {
                breach("semaphore", "a signal that may come before the last wait has run");
            }
            _ => {}
        }
    }

    fn wait(&mut self, semaphore: Semaphore, waiter: Side) {
        let Some(State::Signalled { by, is_flushed, follows }) =
            self.semaphores.insert(semaphore, State::Awaited(waiter))
        else {
            return breach("semaphore", "a wait with no signal");
        };
        if !is_flushed && by != waiter {
            breach("semaphore", "a wait for a signal that was not flushed");
        }
        for (earlier, state) in &mut self.semaphores {
            if follows.contains(earlier) && *state == State::Awaited(by) {
                *state = State::Idle;
            }
        }
    }

    /// Moves on each wrapped object for which `next` has a new holder.
    fn pass(&mut self, next: impl Fn(GlObject, Holder) -> Option<Holder>) {
        for wrapped in self.wrapped.values_mut() {
            wrapped.holder = next(wrapped.object, wrapped.holder).unwrap_or(wrapped.holder);
        }
    }

    fn gl_semaphore(&self, name: u32) -> Option<Semaphore> {
        let semaphore = self.gl_semaphores.get(&name).copied().flatten();
        if semaphore.is_none() {
            breach("semaphore", format_args!("GL has imported nothing as {name}"));
        }
        semaphore
    }
}

pub fn flushed(side: Side) {
    for state in ledger().semaphores.values_mut() {
        if let State::Signalled { by, is_flushed, .. } = state {
            *is_flushed |= *by == side;
        }
    }
}

pub fn finished(side: Side) {
    flushed(side);
    for state in ledger().semaphores.values_mut().filter(|state| **state == State::Awaited(side)) {
        *state = State::Idle;
    }
}

/// The descriptor of a new semaphore.
pub unsafe fn export() -> i32 {
    let file = libc::memfd_create(c"semaphore".as_ptr(), libc::MFD_CLOEXEC);
    ledger().semaphores.insert(inode(file).expect("a descriptor can be opened"), State::Idle);
    file
}

/// Takes the descriptor over.
unsafe fn import(file: i32) -> Option<Semaphore> {
    let semaphore = inode(file).filter(|inode| ledger().semaphores.contains_key(inode));
    match semaphore {
        Some(_) => _ = libc::close(file),
        None => breach("import", "the descriptor is closed, or is not a semaphore's"),
    }
    semaphore
}

pub fn gl_create(names: &mut [u32]) {
    let mut ledger = ledger();
    for name in names {
        *name = ledger.gl_semaphores.keys().last().map_or(1, |last| last + 1);
        ledger.gl_semaphores.insert(*name, None);
    }
}

pub fn gl_delete(names: &[u32]) {
    ledger().gl_semaphores.retain(|name, _| !names.contains(name));
}

pub unsafe fn gl_import(name: u32, kind: u32, file: i32) {
    let semaphore = import(file).filter(|_| kind == GL_HANDLE_TYPE_OPAQUE_FD_EXT);
    ledger().gl_semaphores.entry(name).and_modify(|imported| *imported = semaphore);
}

pub fn gl_signal(name: u32, objects: &[GlObject]) {
    let mut ledger = ledger();
    let Some(semaphore) = ledger.gl_semaphore(name) else { return };
    ledger.signal(semaphore, Side::Gl);
    ledger.pass(|object, holder| {
        let is_gls = matches!(holder, Holder::Gl | Holder::Offered(_) | Holder::Arriving(_));
        (is_gls && objects.contains(&object)).then_some(Holder::Offered(semaphore))
    });
}

pub fn gl_wait(name: u32, objects: &[GlObject]) {
    let mut ledger = ledger();
    let Some(awaited) = ledger.gl_semaphore(name) else { return };
    ledger.wait(awaited, Side::Gl);
    ledger.pass(|object, holder| {
        let has_come =
            matches!(holder, Holder::Returning { semaphore, .. } if semaphore == awaited);
        (has_come && objects.contains(&object)).then_some(Holder::Gl)
    });
}

/// The handle that it returns points to the [`Semaphore`].
pub unsafe extern "C" fn cl_create(
    context: cl_context,
    list: *const u64,
    code: *mut i32,
) -> *mut c_void {
    const TYPE: u64 = CL_SEMAPHORE_TYPE_KHR as u64;
    const BINARY: u64 = CL_SEMAPHORE_TYPE_BINARY_KHR as u64;
    const OPAQUE_FD: u64 = CL_SEMAPHORE_HANDLE_OPAQUE_FD_KHR as u64;
    let entry = ledger().contexts.get(&(context as usize)).copied();
    let (Some(entry), [TYPE, BINARY, OPAQUE_FD, file, 0]) = (entry, list.cast::<[u64; 5]>().read())
    else {
        breach("import", "the context cannot import, or the list is not one binary semaphore");
        return refuse(code, CL_INVALID_PROPERTY);
    };
    if entry.driver.has(Quirk::NoSemaphoreImport) {
        return refuse(code, CL_INVALID_OPERATION);
    }
    let Some(semaphore) = import(file as i32) else { return refuse(code, CL_INVALID_PROPERTY) };
    put(code, CL_SUCCESS);
    born("semaphore", context, Box::into_raw(Box::new(semaphore)).cast())
}

pub unsafe extern "C" fn cl_release(semaphore: *mut c_void) -> i32 {
    released(semaphore);
    CL_SUCCESS
}

/// `SIGNALS` is whether it is the command that signals, and not the one that waits.
pub unsafe extern "C" fn cl_enqueue<const SIGNALS: bool>(
    raw_queue: cl_command_queue,
    count: u32,
    semaphores: *const *const Semaphore,
    _payloads: *const u64,
    waits: u32,
    events: *const cl_event,
    event: *mut cl_event,
) -> i32 {
    let (mut ledger, queue) = (ledger(), raw_queue as usize);
    for &handle in std::slice::from_raw_parts(semaphores, count as usize) {
        let context = |part: usize| ledger.parts.get(&part).map(|part| part.context);
        if context(queue).is_none() || context(queue) != context(handle as usize) {
            breach("semaphore", "it was released, or belongs to another context than the queue");
            return CL_INVALID_SEMAPHORE_KHR;
        }
        let semaphore = *handle;
        let (from, to) = if SIGNALS {
            ledger.signal(semaphore, Side::Queue(queue));
            (Holder::Leaving(queue), Holder::Returning { queue, semaphore })
        } else {
            ledger.wait(semaphore, Side::Queue(queue));
            (Holder::Offered(semaphore), Holder::Arriving(queue))
        };
        ledger.pass(|_, holder| (holder == from).then_some(to));
    }
    next!(clEnqueueMarkerWithWaitList(raw_queue, waits, events, event))
}
