//! The formula of a plot's curve, as a textbook writes it: `h - g*t^2/2`.

use physics_toy_files::unknown_name;
use std::{f64::consts, iter::Peekable, str::Chars};

/// In letters. It also bounds how deep the parser goes.
const LONGEST: usize = 300;

type Operation = fn(f64, f64) -> f64;

/// Each with the number of its arguments. Angles are in radians.
const FUNCTIONS: [(&str, usize, Operation); 16] = [
    ("sin", 1, |x, _| libm::sin(x)),
    ("cos", 1, |x, _| libm::cos(x)),
    ("tan", 1, |x, _| libm::tan(x)),
    ("asin", 1, |x, _| libm::asin(x)),
    ("acos", 1, |x, _| libm::acos(x)),
    ("atan", 1, |x, _| libm::atan(x)),
    ("sinh", 1, |x, _| libm::sinh(x)),
    ("cosh", 1, |x, _| libm::cosh(x)),
    ("tanh", 1, |x, _| libm::tanh(x)),
    ("exp", 1, |x, _| libm::exp(x)),
    ("ln", 1, |x, _| libm::log(x)),
    ("sqrt", 1, |x, _| x.sqrt()),
    ("abs", 1, |x, _| x.abs()),
    ("min", 2, f64::min),
    ("max", 2, f64::max),
    ("agm", 2, arithmetic_geometric_mean),
];

/// It gives a pendulum's exact period. Each round doubles the digits that are right.
fn arithmetic_geometric_mean(one: f64, other: f64) -> f64 {
    (0..12).fold([one, other], |[one, other], _| [one.midpoint(other), (one * other).sqrt()])[0]
}

#[cfg_attr(not(feature = "inspector"), expect(dead_code, reason = "only the lab works one out"))]
pub(crate) enum Expression {
    Number(f64),
    Symbol(String),
    Call(Operation, Box<[Self; 2]>),
}

impl Expression {
    pub fn parse(text: &str) -> Result<Self, String> {
        if text.chars().count() > LONGEST {
            return Err(format!("a formula can have at most {LONGEST} letters"));
        }
        let mut parser = Parser(text.chars().peekable());
        let expression = parser.sum()?;
        match parser.peek() {
            None => Ok(expression),
            Some(',') => Err("write a decimal point as a dot".to_owned()),
            Some(')') => Err("a ) has no ( before it".to_owned()),
            Some('=') => Err("write only what comes after the =".to_owned()),
            Some(letter) => Err(format!("write *, /, + or - before “{letter}”")),
        }
    }

    /// It fails with a symbol that has no value.
    #[cfg(feature = "inspector")]
    pub fn value(&self, of_symbol: &impl Fn(&str) -> Option<f64>) -> Result<f64, &str> {
        match self {
            Self::Number(number) => Ok(*number),
            Self::Symbol(name) => of_symbol(name).ok_or(name),
            Self::Call(operation, arguments) => {
                Ok(operation(arguments[0].value(of_symbol)?, arguments[1].value(of_symbol)?))
            }
        }
    }

    fn call(operation: Operation, first: Self, second: Self) -> Self {
        Self::Call(operation, Box::new([first, second]))
    }
}

struct Parser<'a>(Peekable<Chars<'a>>);

type Parsed = Result<Expression, String>;

impl Parser<'_> {
    fn peek(&mut self) -> Option<char> {
        self.run_of(char::is_whitespace);
        self.0.peek().copied()
    }

    fn takes(&mut self, signs: &str) -> bool {
        self.peek();
        self.0.next_if(|&letter| signs.contains(letter)).is_some()
    }

    fn run_of(&mut self, belongs: fn(char) -> bool) -> String {
        std::iter::from_fn(|| self.0.next_if(|&letter| belongs(letter))).collect()
    }

    /// Terms with either of two operations between them, from left to right.
    fn chain(&mut self, term: fn(&mut Self) -> Parsed, links: [(&str, Operation); 2]) -> Parsed {
        let mut whole = term(self)?;
        while let Some((_, operation)) = links.into_iter().find(|(signs, _)| self.takes(signs)) {
            whole = Expression::call(operation, whole, term(self)?);
        }
        Ok(whole)
    }

    fn sum(&mut self) -> Parsed {
        self.chain(Self::product, [("+", |a, b| a + b), ("-−–", |a, b| a - b)])
    }

    fn product(&mut self) -> Parsed {
        self.chain(Self::power, [("*·×", |a, b| a * b), ("/÷", |a, b| a / b)])
    }

    /// A power binds more tightly than the minus before it.
    fn power(&mut self) -> Parsed {
        if self.takes("-−–") {
            return Ok(Expression::call(|_, b| -b, Expression::Number(0.0), self.power()?));
        }
        let base = self.atom()?;
        let exponent = match () {
            () if self.takes("^") => self.power()?,
            () if self.takes("²") => Expression::Number(2.0),
            () => return Ok(base),
        };
        Ok(Expression::call(libm::pow, base, exponent))
    }

    fn atom(&mut self) -> Parsed {
        match self.peek() {
            Some('(') => self.arguments(1).map(|[only, _]| only),
            Some('0'..='9' | '.') => self.number(),
            Some(letter) if letter.is_alphabetic() => self.word(),
            Some(letter) => Err(format!("a number or a symbol is missing before “{letter}”")),
            None => Err("a number or a symbol is missing at the end".to_owned()),
        }
    }

    fn number(&mut self) -> Parsed {
        let mut digits = self.run_of(|letter| letter.is_ascii_digit() || letter == '.');
        if let Some(mark) = self.0.next_if(|letter| "eE".contains(*letter)) {
            digits.extend([mark].into_iter().chain(self.0.next_if(|sign| "+-".contains(*sign))));
            digits += &self.run_of(|letter| letter.is_ascii_digit());
        }
        digits.parse().map(Expression::Number).map_err(|_| format!("“{digits}” is not a number"))
    }

    fn word(&mut self) -> Parsed {
        let name = self
            .run_of(|letter| letter.is_alphabetic() || letter.is_ascii_digit() || letter == '_');
        if self.peek() != Some('(') {
            return Ok(match name.as_str() {
                "pi" | "π" => Expression::Number(consts::PI),
                "deg" => Expression::Number(consts::PI / 180.0),
                _ => Expression::Symbol(name),
            });
        }
        let known = FUNCTIONS.iter().find(|(known, ..)| known.eq_ignore_ascii_case(&name));
        let unknown = || unknown_name("function", &name, FUNCTIONS.map(|(name, ..)| name));
        let &(_, count, operation) = known.ok_or_else(unknown)?;
        Ok(Expression::Call(operation, Box::new(self.arguments(count)?)))
    }

    /// One or two, in brackets.
    fn arguments(&mut self, count: usize) -> Result<[Expression; 2], String> {
        self.takes("(");
        let first = self.sum()?;
        let second = match count {
            1 => Expression::Number(0.0),
            _ if self.takes(",") => self.sum()?,
            _ => return Err("min, max and agm take two numbers, with a comma between".to_owned()),
        };
        match self.0.next() {
            Some(')') => Ok([first, second]),
            Some(',') => Err("write a decimal point as a dot".to_owned()),
            Some(letter) => Err(format!("write *, /, + or - before “{letter}”")),
            None => Err("a ( has no ) after it".to_owned()),
        }
    }
}
