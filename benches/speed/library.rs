//! The time of a call of the C library.

use std::ffi::{CString, c_char, c_int};
use std::path::Path;
use std::time::Instant;

use anyhow::Result;

const LATER_CALLS: usize = 5;

/// The seconds of the first call, which sets glslang up unless an earlier input has, and of the best later one.
pub fn calls(preset: &Path) -> Result<(f64, f64)> {
    let file = crate::c_library::path();
    let path = CString::new(preset.to_string_lossy().as_bytes())?;
    // SAFETY: the library is this crate's, and these are its functions' types.
    unsafe {
        let library = libloading::Library::new(&file)?;
        let translate = library
            .get::<unsafe extern "C" fn(*const c_char, c_int) -> *mut c_char>(b"librashader_translate_preset")?;
        let free = library.get::<unsafe extern "C" fn(*mut c_char)>(b"librashader_free_string")?;
        let call = || {
            let start = Instant::now();
            free(translate(path.as_ptr(), 1));
            start.elapsed().as_secs_f64()
        };
        let first = call();
        Ok((first, (0..LATER_CALLS).map(|_| call()).fold(f64::INFINITY, f64::min)))
    }
}
