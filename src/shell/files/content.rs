//! A file's bytes, in blocks, so that a write to a file shared with a snapshot copies one block.

use rpds::Vector;

const BLOCK: usize = 1024;

/// Every block but the last is full.
#[derive(Clone, Debug, Default)]
pub struct Content {
    blocks: Vector<Vec<u8>>,
    /// Size that the file claims beyond its bytes, as a modelled checkpoint or data set does.
    pub virtual_size: u64,
}

impl Content {
    /// The number of bytes really held.
    pub fn held(&self) -> usize {
        self.blocks.last().map_or(0, |last| (self.blocks.len() - 1) * BLOCK + last.len())
    }

    pub fn size(&self) -> u64 {
        self.virtual_size.saturating_add(self.held() as u64)
    }

    pub fn read(&self, mut position: usize, at_most: usize) -> Vec<u8> {
        let end = self.held().min(position.saturating_add(at_most));
        let mut bytes = Vec::with_capacity(end.saturating_sub(position));
        while position < end {
            let rest = &self.blocks[position / BLOCK][position % BLOCK..];
            let count = rest.len().min(end - position);
            bytes.extend_from_slice(&rest[..count]);
            position += count;
        }
        bytes
    }

    /// Overwrites from `position`. A gap before it fills with zero bytes, as in a sparse file.
    pub fn write(&mut self, mut position: usize, mut bytes: &[u8]) {
        let held = self.held();
        if position > held {
            self.write(held, &vec![0; position - held]);
        }
        while !bytes.is_empty() {
            let (index, offset) = (position / BLOCK, position % BLOCK);
            if index == self.blocks.len() {
                self.blocks.push_back_mut(Vec::new());
            }
            let block = &mut self.blocks[index];
            let (now, later) = bytes.split_at(bytes.len().min(BLOCK - offset));
            block.resize(block.len().max(offset + now.len()), 0);
            block[offset..offset + now.len()].copy_from_slice(now);
            position += now.len();
            bytes = later;
        }
    }
}
