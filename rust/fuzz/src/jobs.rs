//! What a directory's jobs read from a peer or a file.

use crate::Dice;
use hushset_core::{Fields, perform_directory_job};
use hushset_fhe::Desk;
use std::sync::{LazyLock, Mutex};

fn task(name: &str) -> Fields {
    Fields::default().with("task", name).with_bytes("key", [7; 32]).with("first", 0)
}

fn perform(job: &Fields) -> Fields {
    Fields::decode(&perform_directory_job(&job.encode())).expect("a result is fields")
}

fn joined(job: Fields, from: &Fields, names: &[(&str, &str)]) -> Fields {
    names.iter().fold(job, |job, (name, source)| {
        job.with_bytes(name, from.bytes(source).expect("an honest result"))
    })
}

fn with_items(job: Fields) -> Fields {
    job.with_bytes("items", *b"abcdef").with_bytes("itemLengths", bytemuck::bytes_of(&[1u32, 2, 3]))
}

/// The job with one of these fields edited. The host checks the lengths of those that `keep_length`.
fn edited(job: &Fields, names: &[&str], keep_length: bool, dice: &mut Dice) -> Fields {
    let chosen = names[dice.below(names.len())];
    job.names().fold(Fields::default(), |fields, name| {
        let mut value = job.bytes(name).expect("it has the name").to_vec();
        let length = value.len();
        for _ in 0..if name == chosen { 1 + dice.below(3) } else { 0 } {
            dice.edit(&mut value);
        }
        value.resize(if keep_length { length } else { value.len() }, 0);
        fields.with_bytes(name, value)
    })
}

const WIDTH: usize = 32;

/// An honest shard of three labelled entries.
static SHARD: LazyLock<Fields> = LazyLock::new(|| {
    let labels = task("enrol").with_bytes("labels", *b"xyzzy").with_bytes("labelIsText", [1, 0, 1]);
    let staged =
        perform(&with_items(labels).with_bytes("labelLengths", bytemuck::bytes_of(&[2u32, 1, 2])));
    let merge = task("merge")
        .with("tables", "")
        .with("removed", "")
        .with("width", WIDTH)
        .with("shardBits", 0);
    perform(&joined(merge, &staged, &[("added", "rows")]))
});

/// Each honest job of a `find`, the fields of it that come from the peer, and whether the host checks their lengths.
static FIND: LazyLock<Vec<(Fields, &[&str], bool)>> = LazyLock::new(|| {
    let (key, blinded) = (perform(&task("publicKey")), perform(&with_items(task("blind"))));
    let evaluate = joined(task("evaluate"), &blinded, &[("blinded", "blinded")]);
    let (evaluated, keyed) =
        (perform(&evaluate), |name| joined(task(name), &key, &[("publicKey", "publicKey")]));
    let finalize = joined(
        with_items(keyed("finalize")),
        &blinded,
        &[("blinded", "blinded"), ("blinds", "blinds")],
    );
    let finalize = joined(finalize, &evaluated, &[("evaluated", "evaluated")]);
    let (finished, proof) = (
        perform(&finalize),
        perform(&joined(task("prove"), &evaluated, &[("blindedSums", "blindedSum")])),
    );
    let verify = joined(
        keyed("verify"),
        &finished,
        &[("blindedSums", "blindedSum"), ("evaluatedSums", "evaluatedSum")],
    );
    let file = SHARD.bytes("file").expect("an honest result");
    let (code, labels) = file.split_at(file.len() - 3 * WIDTH);
    let search = task("search").with_bytes("code", code).with("count", 3).with("shardBits", 0);
    let search = joined(search, &finished, &[("tags", "tags")]);
    let row = usize::from(perform(&search).bytes("rows").expect("an honest result")[0]);
    let open = task("open")
        .with_bytes("items", &labels[row * WIDTH..][..WIDTH])
        .with_bytes("itemLengths", (WIDTH as u32).to_le_bytes());
    vec![
        (evaluate, &["blinded"][..], true),
        (finalize, &["evaluated", "publicKey"], true),
        (joined(verify, &proof, &[("proof", "proof")]), &["proof", "publicKey"], true),
        (search, &["code"], false),
        (joined(open, &finished, &[("outputs", "outputs")]), &["items"], true),
    ]
});

fn assert_typed(result: &Fields) {
    assert!(
        result.text("code").is_none_or(|code| code == "PEER_MISBEHAVED"),
        "{:?}",
        result.text("message")
    );
}

/// Blinded and evaluated points, keys, proofs, published tags and sealed labels.
pub fn directory(data: &[u8]) {
    let mut dice = Dice(data);
    let (job, names, keep_length) = &FIND[dice.below(FIND.len())];
    assert_typed(&perform(&edited(job, names, *keep_length, &mut dice)));
}

/// A saved file's tables, as an update merges them and as `fhe` arranges them. The host has checked only their lengths.
pub fn saved(data: &[u8]) {
    let mut dice = Dice(data);
    let (width, shard_bits, contacts) =
        ([0, 1, WIDTH][dice.below(3)], dice.below(9), [1, 1500][dice.below(2)]);
    let (is_homomorphic, count) = (dice.below(256) == 255, dice.0.len() / (16 + width));
    let (tags, labels) = (dice.take(16 * count), dice.take(width * count));
    if is_homomorphic {
        let mut desk = Desk::default();
        at(&mut desk, &task("load").with_bytes("items", tags).with_bytes("labels", labels));
        return assert_typed(&at(
            &mut desk,
            &task("arrange").with("contacts", contacts).with("width", width),
        ));
    }
    let table = [bytemuck::bytes_of(&[count as u32, width as u32]), tags, labels].concat();
    let merge = task("merge")
        .with_bytes("tables", table)
        .with("removed", "")
        .with("added", "")
        .with("width", width);
    assert_eq!(
        perform(&merge.with("shardBits", shard_bits))
            .text("code")
            .filter(|&code| code != "CORRUPT_DATA"),
        None
    );
}

fn at(desk: &mut Desk, job: &Fields) -> Fields {
    Fields::decode(&desk.perform(&job.encode(), 1)).expect("a result is fields")
}

struct Search {
    desk: Desk,
    open: Fields,
    read: Fields,
    found: Fields,
}

/// An honest search of a table that is deep enough for both levels of products.
static SEARCH: LazyLock<Mutex<Search>> = LazyLock::new(|| {
    let tags: Vec<_> =
        (0..6000u32).map(|number| xxhash_rust::xxh3::xxh3_128(&number.to_le_bytes())).collect();
    let mut desk = Desk::default();
    at(&mut desk, &task("load").with_bytes("items", bytemuck::cast_slice(&tags)));
    let summary = at(&mut desk, &task("arrange").with("contacts", 10).with("width", 0));
    at(&mut desk, &task("prepare").with("partition", 0));
    let query = |name| {
        joined(task(name), &summary, &[("shape", "shape")])
            .with("bundle", 0)
            .with_bytes("tags", bytemuck::cast_slice(&tags[..5]))
    };
    let asking = at(&mut desk, &query("ask"));
    let open = joined(task("open"), &asking, &[("request", "request")]);
    at(&mut desk, &open);
    let read = joined(query("read"), &asking, &[("seed", "seed")]);
    let read = joined(read, &at(&mut desk, &answer()), &[("answer", "replies")]);
    Mutex::new(Search { found: at(&mut desk, &read), desk, open, read })
});

fn answer() -> Fields {
    task("answer").with_bytes("partitions", [0; 4])
}

/// Shapes, requests and replies. A reply that is accepted must give what the honest one does.
pub fn ciphertexts(data: &[u8]) {
    let (mut dice, mut search) = (Dice(data), SEARCH.lock().expect("no run has panicked"));
    let Search { desk, open, read, found } = &mut *search;
    let (kind, keep_length) = (dice.below(3), dice.below(4) > 0);
    let result = match kind {
        0 => at(desk, &task("describe").with_bytes("shape", dice.0)),
        1 => at(desk, &edited(open, &["request"], keep_length, &mut dice)),
        _ => at(desk, &edited(read, &["answer"], keep_length, &mut dice)),
    };
    assert_typed(&result);
    match (kind, result.text("code")) {
        (1, None) => assert_typed(&at(desk, &answer())),
        (2, None) => assert_eq!(result, *found),
        _ => {}
    }
}
