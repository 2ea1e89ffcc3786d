//! Every limit on sizes. Going past one is [`Code::LimitExceeded`](crate::Code), or for an option `InvalidInput`.

const IS_32_BIT: bool = usize::BITS == 32;

/// The largest size that either party may announce. The parameters are proven up to here.
pub const MAX_ANNOUNCED: usize = 1 << 24;

/// The most distinct items, padding included, that this build holds for its own party.
pub const MAX_ITEMS: usize = if IS_32_BIT { 1 << 22 } else { MAX_ANNOUNCED };

/// The most items that the receiver of `rr17` may announce. Each costs both parties about 5 KiB.
pub const MAX_RR17: usize = if IS_32_BIT { 1 << 17 } else { 1 << 19 };

/// The most items that the receiver of `circuit` may announce.
pub const MAX_CIRCUIT: usize = 1 << 22;

/// The most items that either party of the `psty19` protocols may announce: their field has no room for more.
pub const MAX_PSTY19: usize = 1 << 20;

/// The most items that the sender of `fhe` may announce. Well before that, `dh` costs less.
pub const MAX_FHE_SENDER: usize = 1 << 16;

/// The most gates in each of a program's two circuits.
pub const MAX_GATES: usize = 1 << 20;

/// The most bits of values that a program takes with one item.
pub const MAX_VALUE_BITS: usize = 4096;

/// The largest scale of noise. Two samples then reach 2^62 with a chance far below 2^−λ.
pub const MAX_NOISE_SCALE: u128 = 1 << 54;

/// The most input positions, counting repeats and skipped items.
pub const MAX_POSITIONS: usize = 4 * MAX_ITEMS;

/// The most bytes of items, and of values, in one input.
pub const MAX_INPUT_BYTES: u64 = if IS_32_BIT { 1 << 30 } else { 1 << 33 };

/// The longest item or value, in bytes.
pub const MAX_LENGTH: usize = 1 << 20;

/// The most bytes that a party's values come to, once all are padded to one length.
pub const MAX_PADDED_BYTES: u64 = 1 << 30;

/// The most values that an item may have in a sum.
pub const MAX_COLUMNS: usize = 1024;

/// The most decimal places that a sum may state: 10^18 is the last power to fit in 63 bits.
pub const MAX_SCALE: usize = 18;

/// The most runs that one input may be split into. The store's dense cells allow for no more.
pub const MAX_BUCKETS: usize = 1024;

/// The longest item in a directory, in bytes: RFC 9497 gives an input a 16-bit length.
pub const MAX_DIRECTORY_ITEM: usize = u16::MAX as usize;

/// The longest label, in bytes.
pub const MAX_LABEL: usize = 16 << 10;

/// The most bytes of a token and a note together.
pub const MAX_TOKEN: usize = 16 << 10;

/// The longest payload of one frame, and so the smallest window.
pub const MAX_FRAME: usize = (256 << 10) - FRAME_HEADER;

pub(crate) const FRAME_HEADER: usize = 12;

/// How many unread bytes a peer may send ahead.
pub const WINDOW: usize = 4 << 20;
