//! The two sets of BFV parameters, and how items lie in a plaintext's slots.
//!
//! At degree 8192 the Homomorphic Encryption Standard allows 218 bits of modulus for 128-bit security.
//! The last prime of each set serves only to relinearise, and replies come back under the first alone.

use fhe::bfv::{BfvParameters, BfvParametersBuilder, Ciphertext, Encoding, Plaintext, SecretKey};
use fhe_math::ntt::NttOperator;
use fhe_math::rq::traits::TryConvertFrom;
use fhe_math::rq::{Context, Poly, Representation};
use fhe_math::zq::Modulus;
use fhe_traits::{FheDecoder, FheDecrypter, FheEncoder};
use hushset_kernels::Block;
use std::sync::{Arc, OnceLock};

pub const SLOTS: usize = 8192;

/// Of the secret and of errors: a standard deviation of 3.3, where the standard's table assumes 3.2.
pub const VARIANCE: usize = 11;

/// Why the library's calls cannot fail here.
pub const FITS: &str = "the parameters are fixed, and every operand was made under them";

pub struct Scheme {
    /// The plaintext modulus, a little above 2^`chunk_bits`.
    pub prime: u32,
    pub chunk_bits: u32,
    /// How many slots an item takes.
    pub chunks: usize,
    pub moduli: &'static [u64],
    /// Whether replies hide the polynomials. A query then brings an encryption of zero.
    pub floods: bool,
    ring: OnceLock<Ring>,
}

pub static DIRECTORY: Scheme = Scheme {
    prime: 4_423_681,
    chunk_bits: 22,
    chunks: 4,
    moduli: &[0x3f_fffa_c001, 0xf_ffff_fffc_4001, 0xf_ffff_fff5_8001, 0x3f_ffff_ffef_8001],
    floods: false,
    ring: OnceLock::new(),
};

pub static SESSION: Scheme = Scheme {
    prime: 2_277_377,
    chunk_bits: 21,
    chunks: 5,
    moduli: &[
        0x1_ffff_fff7_4001,
        0x1_ffff_fff6_8001,
        0x1_ffff_fff5_0001,
        0x1_ffff_ffee_8001,
        0x3e_4001,
    ],
    floods: true,
    ring: OnceLock::new(),
};

impl Scheme {
    /// In one ciphertext. The slots after them are the canary, which shows whether a reply is whole.
    pub fn bins(&self) -> usize {
        SLOTS / self.chunks - 1
    }

    pub fn first_canary(&self) -> usize {
        self.bins() * self.chunks
    }

    pub fn chunk(&self, bits: Block, number: usize) -> u32 {
        (bits >> (number as u32 * self.chunk_bits)) as u32 & ((1 << self.chunk_bits) - 1)
    }

    /// The whole bytes that a bin's slots hold.
    pub fn bin_bytes(&self) -> usize {
        self.chunks * self.chunk_bits as usize / 8
    }

    /// Those of a query's ciphertexts.
    pub fn working_moduli(&self) -> &'static [u64] {
        &self.moduli[..self.moduli.len() - 1]
    }

    /// It takes a few tenths of a second in WebAssembly, once.
    pub fn ring(&self) -> &Ring {
        self.ring.get_or_init(|| {
            let parameters = BfvParametersBuilder::new()
                .set_degree(SLOTS)
                .set_plaintext_modulus(self.prime.into())
                .set_moduli(self.moduli)
                .set_variance(VARIANCE)
                .build_arc()
                .expect(FITS);
            let field = Modulus::new(self.prime.into()).expect(FITS);
            let slots = NttOperator::new(&field, SLOTS).expect(FITS);
            let [keys, working, last] = [0, WORKING, parameters.max_level()]
                .map(|level| parameters.context_at_level(level).expect(FITS).clone());
            Ring { parameters, field, slots, keys, working, last }
        })
    }
}

/// The level of a query's ciphertexts.
pub const WORKING: usize = 1;

pub struct Ring {
    pub parameters: Arc<BfvParameters>,
    pub field: Modulus,
    slots: NttOperator,
    pub keys: Arc<Context>,
    pub working: Arc<Context>,
    pub last: Arc<Context>,
}

impl Ring {
    /// Nothing is ever rotated, so the slots stay in the order of the transform.
    pub fn plaintext(&self, mut slots: Vec<u64>) -> Plaintext {
        self.slots.backward(&mut slots);
        Plaintext::try_encode(&slots, Encoding::poly_at_level(WORKING), &self.parameters)
            .expect(FITS)
    }

    /// A plaintext to multiply by, in evaluation form. Its coefficients are centred, which keeps the noise down.
    pub fn factor(&self, mut slots: Vec<u64>) -> Poly {
        self.slots.backward(&mut slots);
        let prime = *self.field;
        let centred = self.working.moduli().iter().flat_map(|modulus| {
            slots.iter().map(move |&value| value + (modulus - prime) * u64::from(value > prime / 2))
        });
        let mut factor = poly(centred.collect(), &self.working, Representation::PowerBasis);
        factor.change_representation(Representation::Ntt);
        factor
    }

    pub fn ciphertext(&self, parts: impl Into<Vec<Poly>>) -> Ciphertext {
        let mut parts = parts.into();
        parts.iter_mut().for_each(|part| part.change_representation(Representation::Ntt));
        Ciphertext::new(parts, &self.parameters).expect(FITS)
    }

    pub fn decrypt(&self, key: &SecretKey, ciphertext: &Ciphertext) -> Vec<u64> {
        let plaintext = key.try_decrypt(ciphertext).expect(FITS);
        let encoding = Encoding::poly_at_level(plaintext.level());
        let mut slots = Vec::<u64>::try_decode(&plaintext, encoding).expect(FITS);
        self.slots.forward(&mut slots);
        slots
    }
}

/// From its residues under each modulus in turn.
pub fn poly(residues: Vec<u64>, context: &Arc<Context>, form: Representation) -> Poly {
    Poly::try_convert_from(residues, context, false, form).expect(FITS)
}
