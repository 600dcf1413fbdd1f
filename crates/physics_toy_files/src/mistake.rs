//! Puts the RON parser's errors, which speak of Rust's types, in the words of the file.

use crate::{NOT_TEXT, skim, unknown_name};
use ron::{Error, error::SpannedError};

const POINT: &str = "a point or a vector is written (x, y)";
const WHOLE_NUMBER: &str = "a whole number is needed here, from 0 up";
const DECIMAL_COMMA: &str = "a decimal point is a dot, as in 9.81, and thousands have no comma";
const BACKSLASH: &str =
    "a backslash has a special meaning in text: write / in a path, and \\\\ elsewhere";

/// What is wrong with RON text, and where.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mistake {
    /// Counted from 1.
    pub line: usize,
    /// Such as `balls[2].radius`, or empty.
    pub field: String,
    /// What is wrong there.
    pub problem: String,
}

impl Mistake {
    /// Explains why `text` could not be read as `what`, such as "a scene".
    pub fn new(error: SpannedError, text: &str, what: &str) -> Self {
        let end = error.span.end;
        let line_start: usize = text.split_inclusive('\n').take(end.line - 1).map(str::len).sum();
        let in_line: usize = text[line_start..].chars().take(end.col - 1).map(char::len_utf8).sum();
        let offset = line_start + in_line;
        let place = Place { before: &text[..offset], after: &text[offset..] };

        let mut field = skim::field_at(text, offset);
        let mut line = end.line;
        let problem = match error.code {
            _ if text.contains('\0') => NOT_TEXT.to_owned(),
            Error::NoSuchStructField { expected, found, .. } => {
                unknown_name("field", &found, expected.iter().copied())
            }
            Error::NoSuchEnumVariant { expected, found, .. } => {
                unknown_name("choice", &found, expected.iter().copied())
            }
            Error::MissingStructField { field: missing, .. } => {
                field = skim::holder_at(text, offset);
                let start = skim::offset_of(text, &field);
                line = start.map_or(line, |start| skim::line_at(text, start));
                format!("the field `{missing}` is missing")
            }
            Error::DuplicateStructField { field: repeated, .. } => {
                format!("the field `{repeated}` is given twice")
            }
            // The 0 of 0,5 may be out of range before the 5 is reached.
            Error::Message(_) if place.is_at_decimal_comma() => DECIMAL_COMMA.to_owned(),
            Error::Message(problem) => problem,
            // The 000 of 10,000 is taken for the next field's name.
            Error::SuggestRawIdentifier(name) if name.parse::<f64>().is_ok() => {
                DECIMAL_COMMA.to_owned()
            }
            Error::ExpectedNamedStructLike(_) | Error::ExpectedDifferentStructName { .. }
                if field.is_empty() =>
            {
                format!("this is not {what}, which starts with `(`")
            }
            code => place.slip(&code).unwrap_or_else(|| expectation(&code)),
        };
        Self { line, field, problem }
    }
}

/// The text on each side of where the parser stopped.
struct Place<'a> {
    before: &'a str,
    after: &'a str,
}

impl Place<'_> {
    /// A habit from other writing that the text shows here, which says more than the parser can.
    fn slip(&self, code: &Error) -> Option<String> {
        use Error::{
            ExpectedComma, ExpectedFloat, ExpectedIdentifier, ExpectedInteger, ExpectedMapColon,
            ExpectedStringEnd, ExpectedStructLikeEnd, InvalidEscape, TrailingCharacters,
        };
        let next = self.after.trim_ascii_start().chars().next();
        let advice = match (code, next) {
            (InvalidEscape(_) | ExpectedStringEnd | TrailingCharacters, _) => return None,
            (_, None) => return Some(expectation(&Error::Eof)),
            (ExpectedStructLikeEnd, _) if has_comma_between_digits(self.brackets()) => {
                "there are too many numbers here; a decimal point is a dot, as in 9.81"
            }
            (ExpectedIdentifier, Some('0'..='9')) if self.before.ends_with(',') => DECIMAL_COMMA,
            (_, Some('#')) => "a comment starts with //, and a colour is in double quotes",
            (_, Some(';')) => "values are separated by commas, and a decimal point is a dot",
            (_, Some('−' | '–' | '—')) => "a minus sign is the plain - of the keyboard",
            (_, Some(space)) if space.is_whitespace() => {
                "there is a special kind of space here: type a plain one"
            }
            (ExpectedMapColon, Some('=')) => "a field is written name: value, with a colon",
            (ExpectedIdentifier, Some('"')) => {
                "the name of a field or of a choice is written without quotes"
            }
            (ExpectedComma, Some('.')) if !self.last_value().contains('.') => WHOLE_NUMBER,
            (ExpectedFloat, Some('x')) if self.before.trim_end().ends_with('(') => POINT,
            (ExpectedFloat | ExpectedInteger, Some('"')) => {
                "a number is needed here, without quotes"
            }
            _ => return None,
        };
        Some(advice.to_owned())
    }

    fn is_at_decimal_comma(&self) -> bool {
        let last = self.before.chars().next_back();
        has_comma_between_digits(last.into_iter().chain(self.after.chars().take(2)))
    }

    /// The text in the round brackets that the place is in.
    fn brackets(&self) -> impl Iterator<Item = char> {
        let start = self.before.rsplit('(').next().unwrap_or_default();
        start.chars().chain(self.after.chars().take_while(|&letter| letter != ')'))
    }

    fn last_value(&self) -> &str {
        self.before.rsplit([':', ',', '(', '[']).next().unwrap_or_default()
    }
}

fn has_comma_between_digits(letters: impl Iterator<Item = char>) -> bool {
    let letters: Vec<_> = letters.take(200).collect();
    letters.windows(3).any(|three| matches!(three, ['0'..='9', ',', '0'..='9']))
}

/// What the parser wanted instead.
fn expectation(code: &Error) -> String {
    let words = match code {
        Error::ExpectedNamedStructLike(name)
        | Error::ExpectedDifferentStructName { expected: name, .. } => match *name {
            "Vec2" | "DVec2" => POINT,
            "DVec3" => "a spin is written (x, y, z)",
            _ => "this is written in round brackets alone, as (field: value, field: value)",
        },
        Error::ExpectedDifferentLength { expected, found } => {
            let count = expected.split(' ').find_map(|word| word.parse::<usize>().ok());
            return format!("{} values are needed here, not {found}", count.unwrap_or(found + 1));
        }
        Error::ExpectedStructLike => "round brackets are needed here",
        Error::ExpectedStructLikeEnd | Error::ExpectedOptionEnd => {
            "a `)` is missing here, or there are too many values"
        }
        Error::ExpectedArray => "a list is needed here, in square brackets",
        Error::ExpectedArrayEnd => "a `]` is missing here",
        Error::ExpectedMap => "curly brackets are needed here",
        Error::ExpectedMapEnd => "a `}` is missing here",
        Error::ExpectedMapColon => "a colon is missing here, or a name has a space or a hyphen",
        Error::ExpectedComma => {
            "a comma or a closing bracket is missing here, or a value has a unit or other text after it"
        }
        Error::ExpectedBoolean => "true or false is needed here, in small letters and no quotes",
        Error::ExpectedFloat | Error::FloatUnderscore | Error::UnderscoreAtBeginning => {
            "a number is needed here"
        }
        Error::ExpectedInteger | Error::InvalidIntegerDigit { .. } => WHOLE_NUMBER,
        Error::IntegerOutOfBounds | Error::InvalidValueForType { .. } => {
            "this value is negative, too large or of the wrong kind"
        }
        Error::ExpectedString => "text is needed here, in straight double quotes",
        Error::ExpectedStringEnd => "text has no closing double quote",
        Error::InvalidEscape(_) => BACKSLASH,
        Error::ExpectedIdentifier => "the name of a field or of a choice is needed here",
        Error::SuggestRawIdentifier(name) | Error::InvalidIdentifier(name) => {
            return format!("`{name:.60}` is not a name: its words are joined by _");
        }
        Error::ExpectedOption => "None or Some(…) is needed here",
        Error::UnclosedBlockComment => "a comment that starts with /* has no */",
        Error::TrailingCharacters => "there is more text after the last closing bracket",
        Error::ExceededRecursionLimit => "brackets are nested too deeply",
        Error::Eof => "the file ends too soon: a `)` or a `]` is missing",
        Error::UnexpectedChar(letter) => return format!("`{letter}` does not belong here"),
        _ => "this cannot be read",
    };
    words.to_owned()
}
