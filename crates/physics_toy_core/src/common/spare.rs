//! Gives back the room that a storm of impacts, or a pile's fall, needed.

/// A list may keep this many bytes, whatever it holds.
const ALWAYS: usize = 1 << 18;

/// Shrinks a list that is using less than a quarter of its room.
pub(crate) fn release<T>(list: &mut Vec<T>) {
    let needed = list.len().max(ALWAYS / size_of::<T>());
    if list.capacity() > 4 * needed {
        list.shrink_to(2 * list.len());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_large_list_that_is_mostly_empty_shrinks() {
        let room_left = |items, room| {
            let mut list = Vec::with_capacity(room);
            list.resize(items, [0_u8; 1024]);
            release(&mut list);
            list.capacity()
        };
        assert_eq!(room_left(0, 1000), 1000);
        assert_eq!(room_left(500, 2000), 2000);
        assert!(room_left(400, 2000) < 1000);
    }
}
