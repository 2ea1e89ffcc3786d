//! Every backend against the `aes`, `chacha20` and `blake3` crates, natively and in WebAssembly.

mod support;

use aes::cipher::{BlockCipherEncrypt, KeyInit, KeyIvInit, StreamCipher, StreamCipherSeek};
use hushset_kernels::{Backend, Block, Line, TILE, blake3::Hasher, chacha, transpose};
use support::noise;
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

const KEY: [u8; 32] = *b"a key of thirty-two bytes, fixed";

/// Counts on both sides of every vector width.
const COUNTS: [usize; 11] = [0, 1, 3, 4, 5, 8, 15, 16, 17, 33, 100];

fn reference_digest(input: &[u8]) -> Block {
    bytemuck::pod_read_unaligned(&blake3::keyed_hash(&KEY, input).as_bytes()[..16])
}

fn reference_chacha(key: &[u8; 32], input: Block) -> Line {
    let nonce: [u8; 12] = input.to_le_bytes()[4..].try_into().unwrap();
    let mut cipher = chacha20::ChaCha12::new(key.into(), &nonce.into());
    cipher.seek(64 * u64::from(input as u32));
    let mut line = [0; 64];
    cipher.apply_keystream(&mut line);
    line
}

#[test]
fn the_widest_instructions_are_chosen() {
    #[cfg(target_arch = "x86_64")]
    let expected = match (is_x86_feature_detected!("avx512f"), is_x86_feature_detected!("avx2")) {
        (true, _) if is_x86_feature_detected!("avx512ifma") => "Avx512Ifma",
        (true, _) => "Avx512",
        (_, true) => "Avx2",
        _ => "Portable",
    };
    #[cfg(not(target_arch = "x86_64"))]
    let expected = if cfg!(target_arch = "wasm32") { "Simd128" } else { "Portable" };
    assert_eq!(format!("{:?}", Backend::best()), format!("Backend({expected})"));
}

#[test]
fn hashed_lines_equal_blake3() {
    for backend in Backend::available() {
        for count in COUNTS {
            let (inputs, mut digests) = (noise::<Line>(count), vec![0; count]);
            Hasher::new(backend, &KEY).hash_lines(&inputs, &mut digests);
            let expected: Vec<_> = inputs.iter().map(|line| reference_digest(line)).collect();
            assert_eq!(digests, expected, "{backend:?}");
        }
    }
}

#[test]
fn packed_inputs_of_every_length_equal_blake3() {
    let rising: Vec<u32> = (0..1100).chain([2048, 2049, 70_000, 1]).collect();
    let mixed: Vec<u32> =
        noise::<u32>(999).iter().map(|word| (word % 1300) >> (word >> 29)).collect();
    for backend in Backend::available() {
        for lengths in [&rising[..], &mixed, &[0], &[5000], &[63, 0], &[64], &[65], &[]] {
            let bytes = noise::<u8>(lengths.iter().sum::<u32>() as usize);
            let mut digests = vec![0; lengths.len()];
            Hasher::new(backend, &KEY).hash_packed(&bytes, lengths, &mut digests);
            let mut rest = &bytes[..];
            for (&length, digest) in lengths.iter().zip(digests) {
                let input = rest.split_off(..length as usize).unwrap();
                assert_eq!(digest, reference_digest(input), "{backend:?}, {length} bytes");
            }
        }
    }
}

#[test]
fn stretched_lines_equal_blake3_extended_output() {
    for backend in Backend::available() {
        for (count, lines_each) in [(0, 1), (1, 1), (37, 1), (7, 3), (2, 41)] {
            let (inputs, mut outputs) = (noise::<Line>(count), vec![[0; 64]; count * lines_each]);
            Hasher::new(backend, &KEY).stretch(&inputs, lines_each, &mut outputs);
            for (input, output) in inputs.iter().zip(outputs.chunks(lines_each)) {
                let mut expected = vec![0; 64 * lines_each];
                blake3::Hasher::new_keyed(&KEY).update(input).finalize_xof().fill(&mut expected);
                assert_eq!(output.as_flattened(), expected, "{backend:?}");
            }
        }
    }
}

#[test]
fn the_chacha_function_equals_chacha12() {
    for backend in Backend::available() {
        for count in COUNTS {
            let (inputs, mut outputs) = (noise::<Block>(count), vec![[0; 64]; count]);
            chacha::Prf::new(backend, &KEY).evaluate(&inputs, &mut outputs);
            let expected: Vec<_> =
                inputs.iter().map(|&input| reference_chacha(&KEY, input)).collect();
            assert_eq!(outputs, expected, "{backend:?}");
        }
    }
}

/// Streams must carry on across calls, and leave the lines between them alone.
fn check_streams(
    count: usize,
    mut fill: impl FnMut(&mut [Line], usize),
    reference: impl Fn(usize, usize) -> Line,
) {
    let stride = count + 2;
    let mut output = vec![[7; 64]; 20 * stride];
    let (first, second) = output.split_at_mut(3 * stride);
    fill(first, stride);
    fill(second, stride);
    for (index, line) in output.iter().enumerate() {
        let (position, stream) = (index / stride, index % stride);
        assert_eq!(*line, if stream < count { reference(stream, position) } else { [7; 64] });
    }
}

#[test]
fn chacha_streams_equal_chacha12() {
    for backend in Backend::available() {
        for count in COUNTS {
            let keys = noise::<[u8; 32]>(count);
            let mut streams = chacha::Streams::new(backend, keys.iter().copied());
            check_streams(
                count,
                |output, stride| streams.fill(output, stride),
                |stream, position| reference_chacha(&keys[stream], position as Block),
            );
        }
    }
}

#[test]
fn aes_streams_equal_aes_in_counter_mode() {
    let (keys, nonce) = (noise::<Block>(5), Block::MAX - 9);
    let mut streams = hushset_kernels::aes::Streams::new(&keys, nonce);
    let reference = |stream: usize, position: usize| {
        let cipher = aes::Aes128::new(&keys[stream].to_le_bytes().into());
        bytemuck::cast([0, 1, 2, 3].map(|i| {
            let mut block = nonce.wrapping_add(4 * position as Block + i).to_le_bytes().into();
            cipher.encrypt_block(&mut block);
            <[u8; 16]>::from(block)
        }))
    };
    check_streams(keys.len(), |output, stride| streams.fill(output, stride), reference);
}

#[test]
fn transposition_moves_every_bit() {
    let bit =
        |lines: &[Line], row: usize, column: usize| lines[row][column / 8] >> (column % 8) & 1;
    for backend in Backend::available() {
        let original = noise::<Line>(TILE);
        let mut tile = original.clone();
        transpose(backend, tile.first_chunk_mut().unwrap());
        for (row, column) in (0..TILE * TILE).map(|i| (i / TILE, i % TILE)) {
            assert_eq!(bit(&tile, row, column), bit(&original, column, row), "{backend:?}");
        }
    }
}

#[test]
fn a_seeds_children_equal_chacha12_and_aes_with_the_seed_added() {
    let (seeds, keys) = (noise::<Block>(300), noise::<[Block; 4]>(1)[0]);
    for backend in Backend::available() {
        let mut lines = vec![[0; 64]; seeds.len()];
        chacha::Prf::of_seeds(backend, keys[0]).evaluate(&seeds, &mut lines);
        let expected =
            seeds.iter().map(|&seed| reference_chacha(&bytemuck::cast([seed, keys[0]]), 0));
        assert!(expected.eq(lines), "{backend:?}");
    }
    let mut children = vec![[0; 4]; seeds.len()];
    hushset_kernels::aes::Quadrupler::new(keys).evaluate(&seeds, &mut children);
    let child = |key: Block, seed: Block| {
        let mut block = seed.to_le_bytes().into();
        aes::Aes128::new(&key.to_le_bytes().into()).encrypt_block(&mut block);
        Block::from_le_bytes(block.into()) ^ seed
    };
    assert!(seeds.iter().map(|&seed| keys.map(|key| child(key, seed))).eq(children));
}

#[test]
fn wide_digests_equal_the_whole_of_blake3() {
    let lengths: Vec<u32> = (0..140).chain([1024, 1025, 5000, 3]).collect();
    let bytes = noise::<u8>(lengths.iter().sum::<u32>() as usize);
    for backend in Backend::available() {
        let (mut lower, mut upper, mut rest) =
            (vec![0; lengths.len()], vec![0; lengths.len()], &bytes[..]);
        Hasher::new(backend, &KEY).hash_packed_wide(&bytes, &lengths, &mut lower, &mut upper);
        for (index, &length) in lengths.iter().enumerate() {
            let expected = blake3::keyed_hash(&KEY, rest.split_off(..length as usize).unwrap());
            assert_eq!(bytemuck::bytes_of(&[lower[index], upper[index]]), expected.as_bytes());
        }
    }
}
