/// Fixed values that look random, and differ with their count.
pub fn noise<T: bytemuck::Pod>(count: usize) -> Vec<T> {
    let mut values = vec![T::zeroed(); count];
    let mut reader = blake3::Hasher::new().update(&count.to_le_bytes()).finalize_xof();
    reader.fill(bytemuck::cast_slice_mut(&mut values));
    values
}
