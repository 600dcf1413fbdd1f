//! Finds places in RON text by its brackets alone, which the parser does not keep.

use std::{fmt::Write, ops::ControlFlow};

/// Deeper text is none of our files.
const DEEPEST: usize = 64;

/// One step of a path such as `balls[2].radius`.
#[derive(Clone, Copy, PartialEq)]
enum Step<'a> {
    Field(&'a str),
    Item(usize),
    /// Inside a pair, or between fields.
    Unnamed,
}

/// The path of the value that is being read at an offset.
pub fn field_at(text: &str, offset: usize) -> String {
    last_path(text, offset, |_| true)
}

/// The path of the record whose closing bracket is at an offset, or just after it.
pub fn holder_at(text: &str, offset: usize) -> String {
    last_path(text, skip_blanks(text.as_bytes(), offset) + 1, |at| text.as_bytes()[at] == b')')
}

fn last_path(text: &str, offset: usize, counts: impl Fn(usize) -> bool) -> String {
    let mut last = Vec::new();
    walk(text, |at, path| {
        if at >= offset {
            return ControlFlow::Break(());
        }
        if counts(at) {
            path.clone_into(&mut last);
        }
        ControlFlow::Continue(())
    });
    let mut field = String::new();
    for step in last {
        let _ = match step {
            Step::Field(name) if field.is_empty() => write!(field, "{name}"),
            Step::Field(name) => write!(field, ".{name}"),
            Step::Item(index) => write!(field, "[{index}]"),
            Step::Unnamed => Ok(()),
        };
    }
    field
}

/// Where a field is written or, if it is left out, the nearest thing that holds it.
pub fn offset_of(text: &str, field: &str) -> Option<usize> {
    let names = field.split(['.', '[', ']']).filter(|name| !name.is_empty());
    let wanted: Vec<_> =
        names.map(|name| name.parse().map_or(Step::Field(name), Step::Item)).collect();
    let mut matched = 0;
    let mut found = None;
    walk(text, |at, path| {
        let named = path.iter().filter(|step| **step != Step::Unnamed);
        let shared = named.zip(&wanted).take_while(|(step, wanted)| step == wanted).count();
        if shared > matched {
            matched = shared;
            found = Some(at);
        }
        if matched == wanted.len() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    found
}

/// The first of the outermost record's lists that has more than `limit` gives for its name.
pub fn overlong_list(text: &str, limit: impl Fn(&str) -> usize) -> Option<&str> {
    let mut found = None;
    walk(text, |_, path| match *path {
        [Step::Field(list), Step::Item(index)] if index >= limit(list) => {
            found = Some(list);
            ControlFlow::Break(())
        }
        _ => ControlFlow::Continue(()),
    });
    found
}

/// The outermost record's `version`, if it is a whole number. The rest may be in any format.
pub fn version(text: &str) -> Option<u64> {
    let (_, rest) = text[offset_of(text, "version")?..].split_once(':')?;
    let value = rest.get(skip_blanks(rest.as_bytes(), 0)..)?;
    let value = value.strip_prefix("Some(").unwrap_or(value);
    value.split(|letter: char| !letter.is_ascii_digit()).next()?.parse().ok()
}

/// The line that an offset is in, counted from 1.
pub fn line_at(text: &str, offset: usize) -> usize {
    1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
}

/// Calls `visit` at each word, string and bracket, with the path of its value. A field's
/// name is in the field.
fn walk<'a>(text: &'a str, mut visit: impl FnMut(usize, &[Step<'a>]) -> ControlFlow<()>) {
    let bytes = text.as_bytes();
    let mut path = Vec::new();
    let mut at = skip_blanks(bytes, 0);
    while let Some(&byte) = bytes.get(at) {
        let end = token_end(bytes, at);
        let next = skip_blanks(bytes, end);
        match (byte, path.last_mut()) {
            (b',', Some(Step::Item(index))) => *index += 1,
            (b',', Some(step)) => *step = Step::Unnamed,
            (b',' | b':', _) => {}
            (b')' | b']' | b'}', _) => {
                path.pop();
                if visit(at, &path).is_break() {
                    return;
                }
            }
            (_, last) => {
                if let (Some(step @ Step::Unnamed), Some(b':')) = (last, bytes.get(next)) {
                    *step = Step::Field(text.get(at..end).unwrap_or_default());
                }
                if visit(at, &path).is_break() || path.len() > DEEPEST {
                    return;
                }
                match byte {
                    b'(' | b'{' => path.push(Step::Unnamed),
                    b'[' => path.push(Step::Item(0)),
                    _ => {}
                }
            }
        }
        at = next;
    }
}

fn token_end(bytes: &[u8], start: usize) -> usize {
    let is_word = |byte: &u8| byte.is_ascii_alphanumeric() || b"_.+-".contains(byte) || *byte > 127;
    let run = |from: usize, wanted: &dyn Fn(&u8) -> bool| {
        from + bytes[from..].iter().take_while(|byte| wanted(byte)).count()
    };
    let after_hashes = run(start + 1, &|byte| *byte == b'#');
    match bytes[start] {
        b'"' => {
            let mut at = start + 1;
            while bytes.get(at).is_some_and(|&byte| byte != b'"') {
                at += if bytes[at] == b'\\' { 2 } else { 1 };
            }
            at + 1
        }
        b'r' if bytes.get(after_hashes) == Some(&b'"') => {
            let hashes = after_hashes - start - 1;
            let closes =
                |&at: &usize| bytes[at] == b'"' && run(at + 1, &|byte| *byte == b'#') > at + hashes;
            (after_hashes + 1..bytes.len()).find(closes).map_or(bytes.len(), |at| at + 1 + hashes)
        }
        b'#' => after_hashes,
        _ => run(start, &is_word).max(start + 1),
    }
}

/// Skips white space and comments, which may nest.
fn skip_blanks(bytes: &[u8], mut at: usize) -> usize {
    let mut comments = 0_usize;
    loop {
        match bytes.get(at..).unwrap_or_default() {
            [b'/', b'*', ..] => (comments, at) = (comments + 1, at + 2),
            [b'*', b'/', ..] if comments > 0 => (comments, at) = (comments - 1, at + 2),
            rest @ [b'/', b'/', ..] if comments == 0 => {
                at += rest.iter().take_while(|&&byte| byte != b'\n').count();
            }
            [byte, ..] if comments > 0 || byte.is_ascii_whitespace() => at += 1,
            _ => return at,
        }
    }
}
