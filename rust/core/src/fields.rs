//! Named values: the encoding of hellos on the wire, and of requests and reports to a host.
//!
//! Each field is a one-byte length, the name, a four-byte length and the value.

use std::fmt::Display;

/// More fields than any message has. It bounds the search for a repeated name.
const MAX_FIELDS: usize = 128;

/// An ordered list of named values. Numbers are decimal text, and lists are joined by commas.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Fields(Vec<(String, Vec<u8>)>);

impl Fields {
    /// Adds a value of raw bytes.
    pub fn with_bytes(mut self, name: &str, value: impl Into<Vec<u8>>) -> Self {
        self.0.push((name.into(), value.into()));
        self
    }

    /// Adds a value as text.
    pub fn with(self, name: &str, value: impl Display) -> Self {
        self.with_bytes(name, value.to_string())
    }

    /// The value with this name.
    pub fn bytes(&self, name: &str) -> Option<&[u8]> {
        self.0.iter().find(|field| field.0 == name).map(|field| &field.1[..])
    }

    /// The value with this name, if it is UTF-8.
    pub fn text(&self, name: &str) -> Option<&str> {
        str::from_utf8(self.bytes(name)?).ok()
    }

    /// The entries of the list with this name.
    pub fn list(&self, name: &str) -> impl Iterator<Item = &str> {
        self.text(name).into_iter().flat_map(|text| text.split(','))
    }

    /// Every name, in order.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|field| &field.0[..])
    }

    /// The fields as bytes.
    pub fn encode(&self) -> Vec<u8> {
        let length = self.0.iter().map(|(name, value)| 5 + name.len() + value.len()).sum();
        let mut bytes = Vec::with_capacity(length);
        for (name, value) in &self.0 {
            bytes.push(name.len() as u8);
            bytes.extend_from_slice(name.as_bytes());
            bytes.extend_from_slice(&(value.len() as u32).to_le_bytes());
            bytes.extend_from_slice(value);
        }
        bytes
    }

    /// Reads fields. Gives nothing if the bytes are cut short or a name is repeated.
    pub fn decode(mut bytes: &[u8]) -> Option<Self> {
        let mut fields = Self::default();
        while let Some(&name_length) = bytes.split_off_first() {
            let name = str::from_utf8(bytes.split_off(..usize::from(name_length))?).ok()?;
            let length = u32::from_le_bytes(*bytes.split_off(..4)?.first_chunk()?);
            let value = bytes.split_off(..length as usize)?;
            if fields.bytes(name).is_some() || fields.0.len() == MAX_FIELDS {
                return None;
            }
            fields = fields.with_bytes(name, value);
        }
        Some(fields)
    }
}

impl zeroize::Zeroize for Fields {
    fn zeroize(&mut self) {
        self.0.iter_mut().for_each(|field| field.1.zeroize());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fields_survive_encoding() {
        let fields =
            Fields::default().with("size", 12).with_bytes("nonce", [0, 255]).with("none", "");
        assert_eq!(Fields::decode(&fields.encode()), Some(fields));
    }

    #[test]
    fn cut_repeated_and_overlong_fields_are_refused() {
        let bytes = Fields::default().with("name", "value").encode();
        assert!((1..bytes.len()).all(|cut| Fields::decode(&bytes[..cut]).is_none()));
        assert_eq!(Fields::decode(&bytes.repeat(2)), None);
        assert_eq!(Fields::decode(&[1, b'a', 255, 255, 255, 255]), None);
        let many =
            (0..=MAX_FIELDS).fold(Fields::default(), |fields, i| fields.with(&i.to_string(), ""));
        assert_eq!(Fields::decode(&many.encode()), None);
    }
}
