//! What GL says of itself, where that has to differ from Mesa's software renderer.

use std::ffi::{CStr, c_char};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use crate::quirks::{DRIVERS, Quirk, any_driver_has};

/// How many extensions Mesa lists. The added ones follow them.
static REAL_COUNT: AtomicU32 = AtomicU32::new(u32::MAX);

fn added_extensions() -> &'static [&'static CStr] {
    match any_driver_has(Quirk::Semaphores) {
        true => &[c"GL_EXT_semaphore", c"GL_EXT_semaphore_fd"],
        false => &[],
    }
}

/// GL runs on the GPU of the first personality.
pub fn name(what: u32) -> Option<*const c_char> {
    let personality = DRIVERS.iter().find_map(|driver| driver.personality)?;
    match what {
        glow::VENDOR => Some(personality.gl_vendor.as_ptr()),
        glow::RENDERER => Some(personality.gl_renderer.as_ptr()),
        _ => None,
    }
}

pub unsafe fn count_extensions(what: u32, count: *mut i32) {
    if what == glow::NUM_EXTENSIONS {
        REAL_COUNT.store(*count as u32, Relaxed);
        *count += added_extensions().len() as i32;
    }
}

pub fn added_extension(what: u32, index: u32) -> Option<*const c_char> {
    let place = index.checked_sub(REAL_COUNT.load(Relaxed)).filter(|_| what == glow::EXTENSIONS)?;
    added_extensions().get(place as usize).map(|name| name.as_ptr())
}

pub unsafe fn change_driver_uuid(what: u32, uuid: *mut u8) {
    const DRIVER_UUID_EXT: u32 = 0x9598;
    if what == DRIVER_UUID_EXT && any_driver_has(Quirk::OtherDriver) {
        *uuid = !*uuid;
    }
}
