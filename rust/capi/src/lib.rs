//! The C interface. It mirrors [`hushset_core::Run`], and `include/hushset.h` documents each function
//! and what its pointers must be.

#![allow(missing_docs, clippy::missing_safety_doc)]

mod host;

use host::Host;
use hushset_core::{Code, Fields, Packed, Result, Run};
use std::ffi::{CStr, c_char, c_int};

fn invalid<T>(message: &str) -> Result<T> {
    Err(Code::InvalidInput.error(message))
}

/// `start` must be null, or point to `count` values.
unsafe fn list<'a, T>(start: *const T, count: usize) -> Result<&'a [T]> {
    match (count, start.is_null()) {
        (0, _) => Ok(&[]),
        (_, true) => invalid("A pointer is NULL, but its length is not zero."),
        // SAFETY: the caller's promise.
        _ => Ok(unsafe { std::slice::from_raw_parts(start, count) }),
    }
}

/// `start` must be null, or point to a string.
unsafe fn text<'a>(start: *const c_char) -> Result<Option<&'a str>> {
    // SAFETY: the caller's promise.
    let string = (!start.is_null()).then(|| unsafe { CStr::from_ptr(start) }.to_str());
    string.transpose().or_else(|_| invalid("A string is not UTF-8."))
}

/// `options` must be null, or point to strings and then a null.
unsafe fn request(options: *const *const c_char) -> Result<Fields> {
    if options.is_null() {
        return invalid("The options are NULL.");
    }
    // SAFETY: the caller's promise, and nothing is read past the first null.
    let mut strings = (0..).map(|index| unsafe { text(*options.add(index)) });
    let mut fields = Fields::default();
    while let Some(name) = strings.next().transpose()?.flatten() {
        let Some(value) = strings.next().transpose()?.flatten() else {
            return invalid("The last option has no value.");
        };
        // The core takes these from its own hosts. Nothing here could admit a gated run or serve a desk.
        let is_internal = ["gated", "hasDesk", "suites"].contains(&name);
        if name.len() > 64 || is_internal || fields.bytes(name).is_some() {
            return invalid("An option is unknown, or is given twice.");
        }
        fields = fields.with(name, value);
    }
    let engine = if cfg!(target_family = "wasm") { "wasm" } else { "native" };
    Ok(if fields.bytes("engine").is_some() { fields } else { fields.with("engine", engine) })
}

/// `lengths` must point to `count` numbers, and `bytes` to as many bytes as they add up to.
unsafe fn packed(
    bytes: *const u8,
    lengths: *const u32,
    count: usize,
    is_text: c_int,
) -> Result<Packed> {
    // SAFETY: the caller's promise.
    let lengths = unsafe { list(lengths, count) }?;
    let Ok(total) = isize::try_from(lengths.iter().map(|&length| u64::from(length)).sum::<u64>())
    else {
        return invalid("The lengths add up to more than memory holds.");
    };
    // SAFETY: the caller's promise.
    let (mut rest, mut packed) = (unsafe { list(bytes, total as usize) }?, Packed::default());
    for &length in lengths {
        let entry = rest.split_off(..length as usize).unwrap_or_default();
        if is_text != 0 && str::from_utf8(entry).is_err() {
            return invalid("An entry is not UTF-8. Pass zero for is_text.");
        }
        packed.push(entry, is_text != 0);
    }
    Ok(packed)
}

fn call(run: Option<&mut Host>, action: impl FnOnce(&mut Run) -> Result<()>) {
    if let Some(host) = run {
        host.call(action);
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn hushset_new() -> Box<Host> {
    Box::default()
}

#[unsafe(no_mangle)]
pub extern "C" fn hushset_free(run: Option<Box<Host>>) {
    drop(run);
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hushset_open(
    run: Option<&mut Host>,
    timeout_ms: u32,
    token: *const c_char,
) {
    // SAFETY: the header asks for a string or null.
    call(run, |core| unsafe { text(token) }.map(|token| core.open(timeout_ms, token, None)));
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hushset_prepare(run: Option<&mut Host>, options: *const *const c_char) {
    // SAFETY: the header asks for what `request` needs.
    call(run, |core| unsafe { request(options) }.map(|fields| core.prepare(&fields.encode())));
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hushset_add_items(
    run: Option<&mut Host>,
    bytes: *const u8,
    lengths: *const u32,
    count: usize,
    is_text: c_int,
) {
    call(run, |core| {
        // SAFETY: the header asks for what `packed` needs.
        unsafe { packed(bytes, lengths, count, is_text) }.map(|items| core.add_items(items))
    });
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hushset_add_values(
    run: Option<&mut Host>,
    bytes: *const u8,
    lengths: *const u32,
    count: usize,
    is_text: c_int,
) {
    call(run, |core| {
        // SAFETY: the header asks for what `packed` needs.
        unsafe { packed(bytes, lengths, count, is_text) }.map(|values| core.add_values(values))
    });
}

#[unsafe(no_mangle)]
pub extern "C" fn hushset_start(run: Option<&mut Host>) {
    run.into_iter().for_each(|host| host.tell(Run::start));
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hushset_feed(run: Option<&mut Host>, bytes: *const u8, length: usize) {
    // SAFETY: the header asks for `length` bytes.
    call(run, |core| unsafe { list(bytes, length) }.map(|bytes| _ = core.feed(bytes)));
}

#[unsafe(no_mangle)]
pub extern "C" fn hushset_feed_end(run: Option<&mut Host>) {
    run.into_iter().for_each(|host| host.tell(Run::feed_end));
}

#[unsafe(no_mangle)]
pub extern "C" fn hushset_keep_alive(run: Option<&mut Host>) {
    run.into_iter().for_each(|host| host.tell(Run::keep_alive));
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hushset_abort(run: Option<&mut Host>, code: *const c_char) {
    // SAFETY: the header asks for a string.
    let code = unsafe { text(code) }.map(|name| name.map_or(Code::Aborted, Code::from_name));
    call(run, |core| code.map(|code| core.abort(code, None)));
}

#[unsafe(no_mangle)]
pub extern "C" fn hushset_step(run: Option<&mut Host>) -> c_int {
    run.map_or(host::FAILED, Host::step).into()
}

#[unsafe(no_mangle)]
pub extern "C" fn hushset_output(run: Option<&Host>, length: Option<&mut usize>) -> *const u8 {
    let bytes = run.map(Host::output).unwrap_or_default();
    length.into_iter().for_each(|length| *length = bytes.len());
    bytes.as_ptr()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hushset_field(
    run: Option<&Host>,
    name: *const c_char,
    length: Option<&mut usize>,
) -> *const c_char {
    // SAFETY: the header asks for a string.
    let name = unsafe { text(name) }.ok().flatten();
    let value = run.zip(name).and_then(|(host, name)| host.field(name));
    length.into_iter().for_each(|length| *length = value.map_or(0, |value| value.len() - 1));
    value.map_or(std::ptr::null(), |value| value.as_ptr().cast())
}
