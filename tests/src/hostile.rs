//! What the fuzz targets do with their input. The tests replay their findings through it too.

/// A pack or a save with its checksum put right, as a forger would.
pub fn resealed(mut bytes: Vec<u8>) -> Vec<u8> {
    if let Some((content, checksum)) = bytes.split_last_chunk_mut() {
        *checksum = crc32fast::hash(content).to_le_bytes();
    }
    bytes
}
