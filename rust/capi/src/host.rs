//! A run as C holds it: the last step is kept for reading, and no panic crosses the boundary.

use hushset_core::{Code, Error, Fields, Payload, Result, Run, Step};
use std::panic::{AssertUnwindSafe, catch_unwind};

const SEND: u8 = 1;
pub const FAILED: u8 = 6;

#[derive(Default)]
pub struct Host {
    core: Run,
    /// An error that the core knows only by its code.
    own_error: Option<Error>,
    output: Payload,
    /// Each value is followed by a zero byte.
    fields: Fields,
}

impl Host {
    pub fn call(&mut self, action: impl FnOnce(&mut Run) -> Result<()>) {
        let outcome =
            catch_unwind(AssertUnwindSafe(|| action(&mut self.core))).unwrap_or_else(|_| {
                // A run that has panicked cannot be used again, so a new one writes the abort frame.
                self.core = Run::default();
                Err(Code::Internal.error("The engine failed. Try again in a new run."))
            });
        if let Err(error) = outcome {
            self.core.abort(error.code, None);
            self.own_error.get_or_insert(error);
        }
    }

    pub fn tell(&mut self, action: impl FnOnce(&mut Run)) {
        self.call(|core| {
            action(core);
            Ok(())
        });
    }

    pub fn step(&mut self) -> u8 {
        let mut stepped = None;
        self.tell(|core| stepped = Some(core.step()));
        let step = match (stepped.unwrap_or_else(|| self.core.step()), &self.own_error) {
            (Step::Failed(first), Some(error)) if first.code == error.code && !first.is_remote => {
                Step::Failed(error.clone())
            }
            (step, _) => step,
        };
        let (number, payload) = step.encode();
        (self.output, self.fields) = Default::default();
        if number == SEND {
            self.output = payload;
        } else if let Some(fields) = Fields::decode(payload.bytes()) {
            self.fields = fields.names().fold(Fields::default(), |ended, name| {
                ended.with_bytes(name, [fields.bytes(name).unwrap_or_default(), &[0]].concat())
            });
        }
        number
    }

    pub fn output(&self) -> &[u8] {
        self.output.bytes()
    }

    /// With its zero byte.
    pub fn field(&self, name: &str) -> Option<&[u8]> {
        self.fields.bytes(name)
    }
}
