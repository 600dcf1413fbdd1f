//! Gives back the room that a storm of impacts needed.

/// A list may keep room for this many items, whatever it holds.
const ALWAYS: usize = 4096;

/// Shrinks a list that is using less than a quarter of its room.
pub(crate) fn release<T>(list: &mut Vec<T>) {
    if list.capacity() > 4 * list.len().max(ALWAYS) {
        list.shrink_to(2 * list.len().max(ALWAYS));
    }
}
