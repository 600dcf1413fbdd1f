//! Helps with a misspelt name.

/// How alike, from 0 to 1, two names must be for one to be offered for the other.
const ALIKE: f64 = 0.7;

/// A longer name is cut short, in characters.
const LONGEST: usize = 60;

/// Says that there is no such `kind` of thing, and offers the nearest of the `known` names, or else
/// all of them.
pub fn unknown_name<'a>(
    kind: &str,
    name: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> String {
    let name: String = name.chars().take(LONGEST).collect();
    let known: Vec<_> = known.into_iter().collect();
    let likeness = |known: &str| {
        let known = known.to_lowercase();
        let name = name.to_lowercase();
        // The first favours a shared start; the second tells a slip from another word.
        strsim::jaro_winkler(&known, &name)
            .max(strsim::normalized_damerau_levenshtein(&known, &name))
    };
    let nearest =
        known.iter().map(|known| (likeness(known), known)).max_by(|a, b| a.0.total_cmp(&b.0));
    let advice = match nearest {
        Some((likeness, nearest)) if likeness >= ALIKE => format!("did you mean `{nearest}`?"),
        Some(_) => format!("there are {}", known.join(", ")),
        None => "there are none".to_owned(),
    };
    format!("there is no {kind} named `{name}`; {advice}")
}
