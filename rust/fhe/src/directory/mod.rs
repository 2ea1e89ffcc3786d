//! Contact discovery with no download. The items here are the tags that the OPRF gave, and the labels
//! are sealed, so a reply needs no flood: the whole table would say no more than the published files do.

mod client;
mod server;

pub use client::{ask, describe, read};
pub use server::Server;

use crate::codec;
use crate::shape::Shape;
use hushset_core::Fields;

fn description(shape: &Shape) -> Fields {
    Fields::default()
        .with("shape", shape)
        .with("capacity", shape.capacity())
        .with("bundles", shape.bundles)
        .with("partitions", shape.partitions)
        .with("width", shape.width)
        .with("requestBytes", shape.request_bytes())
        .with("answerBytes", shape.replies() * codec::reply_bytes(shape.scheme))
}
