//! An operation whose input is still arriving from the host. Nothing has been sent for it yet.

use super::request::Request;
use crate::items::amounts::Extremes;
use crate::items::{Column, Packed};
use crate::operations::Cargo;
use crate::{Code, Result};

pub struct Draft {
    pub request: Request,
    pub items: Column,
    /// The cargo, by input position.
    pub values: Column,
    extremes: Extremes,
}

impl Draft {
    pub fn new(request: Request) -> Self {
        let extremes = Extremes::new(request.terms.words[1]);
        Self { request, items: Column::default(), values: Column::default(), extremes }
    }

    pub fn add_items(&mut self, items: Packed) -> Result<()> {
        if self.request.cargo == Cargo::Items {
            self.values.append_indexed(items.clone(), "item")?;
        }
        self.items.append(items, "item")
    }

    pub fn add_values(&mut self, values: Packed) -> Result<()> {
        match self.request.cargo {
            Cargo::Values => {}
            Cargo::Amounts => self.extremes.widen(&values, self.values.count())?,
            Cargo::Nothing | Cargo::Items => {
                return Err(Code::InvalidInput.error("This party takes no values."));
            }
        }
        self.values.append_indexed(values, "value")
    }

    pub fn check_complete(&self) -> Result<()> {
        let is_complete =
            self.request.cargo == Cargo::Nothing || self.values.count() == self.items.count();
        if is_complete {
            Ok(())
        } else {
            Err(Code::InvalidInput.error("Every item needs exactly one value."))
        }
    }
}
