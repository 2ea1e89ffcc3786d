//! Random OTs in bulk: by extension, or silently where the link is slow and that saves time.

use super::silent;
use crate::Result;
use crate::context::Context;
use crate::ot::extension::{self, Digits};
use crate::ot::{ChosenKeys, KeyPairs};

/// From here, the four bytes that each OT saves outweigh a round trip and the trees.
pub const SILENT_FROM: usize = 1 << 18;
/// All the trees are sent first and kept, which by here takes hundreds of megabytes.
const SILENT_UNTIL: usize = 1 << 28;

fn is_silent(run: &Context, total: usize) -> bool {
    run.is_link_slow && (SILENT_FROM..SILENT_UNTIL).contains(&total)
}

/// Either end of a supply.
pub enum Ots {
    Choosing(Receiver),
    Offering(Sender),
}

impl Ots {
    /// For at most `total` OTs.
    pub async fn setup(run: &mut Context, is_choosing: bool, total: u64) -> Result<Self> {
        let total = total.min(SILENT_UNTIL as u64) as usize;
        Ok(if is_choosing {
            Self::Choosing(Receiver::setup(run, total).await?)
        } else {
            Self::Offering(Sender::setup(run, total).await?)
        })
    }

    pub fn is_choosing(&self) -> bool {
        matches!(self, Self::Choosing(_))
    }
}

pub enum Sender {
    Extension(extension::Sender),
    Silent(Box<silent::Sender>),
}

impl Sender {
    /// For at most `total` OTs.
    pub async fn setup(run: &mut Context, total: usize) -> Result<Self> {
        Ok(if is_silent(run, total) {
            Self::Silent(Box::new(silent::Sender::setup(run, total).await?))
        } else {
            Self::Extension(extension::Sender::setup(run, Digits::FourBits).await?)
        })
    }

    pub async fn extend(&mut self, run: &mut Context, count: usize) -> Result<KeyPairs> {
        match self {
            Self::Extension(ots) => ots.extend(run, count).await,
            Self::Silent(ots) => ots.extend(run, count).await,
        }
    }
}

pub enum Receiver {
    Extension(extension::Receiver),
    Silent(Box<silent::Receiver>),
}

impl Receiver {
    pub async fn setup(run: &mut Context, total: usize) -> Result<Self> {
        Ok(if is_silent(run, total) {
            Self::Silent(Box::new(silent::Receiver::setup(run, total).await?))
        } else {
            Self::Extension(extension::Receiver::setup(run, Digits::FourBits).await?)
        })
    }

    /// `choices` are packed bits.
    pub async fn extend(&mut self, run: &mut Context, choices: &[u8], count: usize) -> ChosenKeys {
        match self {
            Self::Extension(ots) => ots.extend(run, choices, count).await,
            Self::Silent(ots) => ots.extend(run, choices, count).await,
        }
    }
}
