//! The ristretto255 kernel on every backend against curve25519-dalek, natively and in WebAssembly.

use curve25519_dalek::ristretto::CompressedRistretto;
use curve25519_dalek::{RistrettoPoint, Scalar};
use hushset_kernels::Backend;
use hushset_kernels::ristretto::{Encoding, Points, multiply_and_double};
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

fn uniform(seed: usize) -> [u8; 64] {
    let mut bytes = [0; 64];
    blake3::Hasher::new().update(&seed.to_le_bytes()).finalize_xof().fill(&mut bytes);
    bytes
}

/// Field elements that are small, near p or 2^255, all ones in places, or at the limits of limbs.
fn edges() -> Vec<Encoding> {
    let with_low = |fill: u8, top: u8, low: u8| {
        std::array::from_fn(|i| {
            if i == 0 {
                low
            } else if i == 31 {
                top
            } else {
                fill
            }
        })
    };
    let near = [(0, 0), (0, 0x80), (0xff, 0x7f), (0xff, 0xff), (0xff, 0x3f), (0, 0x40)];
    let mut edges: Vec<Encoding> = near
        .iter()
        .flat_map(|&(fill, top)| (0..24).chain(232..=255).map(move |low| with_low(fill, top, low)))
        .collect();
    let limb_tops = (1..12).map(|limb: usize| (85 * limb).div_ceil(4) - 1);
    let halves = limb_tops.fold([0; 32], |mut bytes, bit| {
        bytes[bit / 8] |= 1 << (bit % 8);
        bytes
    });
    // Limbs of 51 bits that are all ones or all zeros, in every mixture.
    edges.extend((0..32).map(|full: usize| {
        std::array::from_fn(|i| {
            (0..8).map(|bit| ((full >> ((8 * i + bit) / 51) & 1) as u8) << bit).sum::<u8>()
        })
    }));
    edges.extend([halves, halves.map(|byte: u8| !byte)]);
    edges
}

fn check(scalar: Scalar, inputs: &[[u8; 64]]) {
    let points: Vec<_> = inputs.iter().map(RistrettoPoint::from_uniform_bytes).collect();
    let encoded: Vec<_> = points.iter().map(|point| point.compress().0).collect();
    let expected: Vec<_> =
        points.iter().map(|point| (point * (scalar + scalar)).compress().0).collect();
    for backend in Backend::available() {
        for points in [Points::Uniform(inputs), Points::Encoded(&encoded)] {
            assert_eq!(
                multiply_and_double(backend, &[scalar.to_bytes()], points).as_ref(),
                Some(&expected),
                "{backend:?}"
            );
        }
    }
}

#[test]
fn random_products_equal_daleks_at_every_batch_size() {
    for count in (0..20).chain([64, 600]) {
        let inputs: Vec<_> = (0..count).map(|i| uniform(1000 * count + i)).collect();
        check(Scalar::from_bytes_mod_order_wide(&uniform(count + 1)), &inputs);
    }
}

#[test]
fn each_point_can_have_a_scalar_of_its_own() {
    for count in [0, 2, 3, 8, 9, 21] {
        let inputs: Vec<_> = (0..count).map(uniform).collect();
        let scalar = |i: usize| Scalar::from_bytes_mod_order_wide(&uniform(100 + i));
        let scalars: Vec<_> = (0..count).map(|i| scalar(i).div_by_2().to_bytes()).collect();
        let product = |i| (RistrettoPoint::from_uniform_bytes(&inputs[i]) * scalar(i)).compress().0;
        for backend in Backend::available() {
            let products = multiply_and_double(backend, &scalars, Points::Uniform(&inputs));
            assert_eq!(products, Some((0..count).map(product).collect()), "{backend:?}");
        }
    }
}

#[test]
fn edge_scalars_and_edge_inputs_equal_daleks() {
    let patterns = [0x77, 0x88, 0xff, 0x08].map(|byte| {
        Scalar::from_bytes_mod_order(std::array::from_fn(|i| if i < 31 { byte } else { 0x0f }))
    });
    for scalar in [Scalar::ONE, -Scalar::ONE, Scalar::from(8u8), Scalar::ONE.div_by_2()]
        .into_iter()
        .chain(patterns)
    {
        check(scalar, &[uniform(1), uniform(2), uniform(3)]);
    }
    let inputs: Vec<[u8; 64]> =
        edges().into_iter().map(|edge| bytemuck::cast([edge, [5; 32]])).collect();
    check(Scalar::from(3u8), &inputs);
}

#[test]
fn exactly_the_encodings_that_dalek_refuses_and_the_identity_are_refused() {
    let (good, mut accepted) = (RistrettoPoint::from_uniform_bytes(&uniform(0)).compress().0, 0);
    let random = (0..400)
        .map(|seed| std::array::from_fn(|i| uniform(seed)[i] & if i == 31 { 0x7f } else { 0xff }));
    for (index, encoding) in edges().into_iter().chain(random).enumerate() {
        let point = CompressedRistretto(encoding).decompress().filter(|_| encoding != [0; 32]);
        accepted += usize::from(point.is_some());
        let mut batch = vec![good; 1 + index % 9];
        batch[index % 9] = encoding;
        for backend in Backend::available() {
            let products =
                multiply_and_double(backend, &[Scalar::ONE.to_bytes()], Points::Encoded(&batch));
            assert_eq!(
                products.map(|all| all[index % 9]),
                point.map(|point| (point + point).compress().0),
                "{encoding:?}"
            );
        }
    }
    assert!(accepted > 40);
}
